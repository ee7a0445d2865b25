#include "ui/set_bar.h"

#include "ui/controls.h"

namespace unbraid {

SetBar::SetBar(QAction* previous, QAction* next, QAction* leave)
    : place_(new ElidedLabel({}, "strong")), coming_(new ElidedLabel({}, "dim")) {
  set_role(this, "bar-below");
  setFixedHeight(36);
  // The bar appears under the pointer that pressed Play set, so its right end has nothing to click.
  setLayout(row({make_action_button(previous, "tool"), make_action_button(next, "tool"), 6,
                 make_action_button(leave, "compact"), 14, place_, 16, coming_, Stretch{}},
                2, {12, 1, 16, 0}));
}

void SetBar::show_place(const QString& place, const QString& coming) {
  place_->setText(place);
  coming_->setText(coming);
}

}  // namespace unbraid
