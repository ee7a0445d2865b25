#include "ui/selection_bar.h"

#include <QCheckBox>

#include "ui/controls.h"
#include "ui/drag_source.h"
#include "ui/text_format.h"
#include "ui/theme.h"
#include "ui/time_field.h"

namespace unbraid {

SelectionBar::SelectionBar(Timeline& timeline, const EditorActions& actions)
    : timeline_(timeline), actions_(actions) {
  set_role(this, "bar-below");
  setFixedHeight(46);
  const QString hint =
      tr("To repair a stem, drag across its lane, or draw a box in its spectrogram. Then move that "
         "sound to another stem, silence it or fade it.");
  addWidget(make_panel(nullptr, row({make_label(tr("REPAIR"), "caption"), new ElidedLabel(hint, "dim"),
                                     Stretch{}, make_action_button(actions.repairs, "tool")},
                                    14, {16, 0, 12, 0})));
  addWidget(make_tools());
  connect_bounds();
  connect(actions.silence, &QAction::triggered, this, [this] { request(Edit::Kind::silence); });
  connect(actions.gain, &QAction::triggered, this, [this] { request(Edit::Kind::gain); });
  connect(actions.fade_in, &QAction::triggered, this, [this] { request(Edit::Kind::fade_in); });
  connect(actions.fade_out, &QAction::triggered, this, [this] { request(Edit::Kind::fade_out); });
  connect(&timeline, &Timeline::selection_changed, this, &SelectionBar::show_selection);
  show_selection();
}

QWidget* SelectionBar::make_tools() {
  name_ = new ElidedLabel({}, "strong");
  name_->setFixedWidth(52);
  start_ = new TimeField(tr("Selection start"));
  end_ = new TimeField(tr("Selection end"));
  low_ = make_number(tr("Lowest frequency"), 0, 1, 0, tr(" Hz"));
  high_ = make_number(tr("Highest frequency"), 0, 1, 0, tr(" Hz"));
  amount_ = make_number(tr("Amount to move"), 1, 100, 0, tr("%"));
  gain_ = make_number(tr("Gain to apply"), kMinGainDb, kMaxGainDb, 1, tr(" dB"));
  amount_->setValue(100);
  gain_->setValue(-6);
  for (const auto& [number, width] : {std::pair{low_, 78}, {high_, 78}, {amount_, 54}, {gain_, 72}}) {
    number->setButtonSymbols(QAbstractSpinBox::NoButtons);
    number->setAlignment(Qt::AlignCenter);
    number->setFixedWidth(width);
  }
  for (QDoubleSpinBox* const number : {low_, high_})
    number->setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
  move_ = make_button(tr("Move to"), "menu", symbol("move"));
  move_->setMenu(actions_.move_to);
  bleed_only_ = new QCheckBox(tr("Bleed only"));
  bleed_only_->setToolTip(tr("Move just the parts in which the other stem is the louder"));
  bleed_only_->setFocusPolicy(Qt::TabFocus);
  QPushButton* const handle = make_tool("drag", tr("Drag the selection out"));
  make_drag_source(handle, [this](bool held) { emit dragged_out(held); });
  return make_panel(nullptr, row({name_,
                                  start_,
                                  end_,
                                  4,
                                  low_,
                                  high_,
                                  4,
                                  make_action_button(actions_.audition, "tool"),
                                  Stretch{},
                                  make_divider(),
                                  4,
                                  move_,
                                  amount_,
                                  2,
                                  bleed_only_,
                                  4,
                                  make_divider(),
                                  4,
                                  make_action_button(actions_.gain, nullptr),
                                  gain_,
                                  make_action_button(actions_.silence, "tool"),
                                  make_action_button(actions_.fade_in, "tool"),
                                  make_action_button(actions_.fade_out, "tool"),
                                  4,
                                  make_divider(),
                                  4,
                                  handle,
                                  make_action_button(actions_.export_selection, "tool"),
                                  make_action_button(actions_.repairs, "tool")},
                                 4, {16, 0, 12, 0}));
}

void SelectionBar::connect_bounds() {
  // A bound that would leave nothing selected is not taken.
  const auto set_end = [this](Frame FrameRange::* end, double seconds) {
    std::optional<Selection> next = timeline_.selection();
    if (next) next->range.*end = timeline_.frame_of(seconds);
    if (next && !next->range.empty()) timeline_.select(next);
  };
  connect(start_, &TimeField::entered, this, [=](double seconds) { set_end(&FrameRange::start, seconds); });
  connect(end_, &TimeField::entered, this, [=](double seconds) { set_end(&FrameRange::end, seconds); });
  for (QDoubleSpinBox* const number : {low_, high_}) {
    connect(number, &QDoubleSpinBox::valueChanged, this, [this] {
      std::optional<Selection> next = timeline_.selection();
      if (!next || low_->value() >= high_->value()) return show_selection();
      const bool everything = low_->value() == 0 && high_->value() == high_->maximum();
      next->band = everything ? std::nullopt : std::optional(Band{low_->value(), high_->value()});
      timeline_.select(next);
    });
  }
}

void SelectionBar::show_stems() {
  stems_ = timeline_.stems().ids();
  actions_.move_to->clear();
  for (int index = 0; index < std::ssize(stems_); ++index) {
    QAction* const action = actions_.move_to->addAction(stem_label(stems_[index]).replace('&', "&&"));
    if (index < 9) action->setShortcut(QKeySequence(Qt::Key_1 + index));
    connect(action, &QAction::triggered, this, [this, index] { request(Edit::Kind::move, stems_[index]); });
    actions_.all->addAction(action);
  }
  show_selection();
}

void SelectionBar::show_selection() {
  const auto& selection = timeline_.selection();
  const bool movable = selection && !selection->stem.empty();
  setCurrentIndex(selection ? 1 : 0);
  actions_.enable_selection_commands(selection.has_value());
  actions_.move_to->menuAction()->setEnabled(movable);
  for (int index = 0; index < std::ssize(stems_); ++index) {
    QAction* const action = actions_.move_to->actions()[index];
    action->setEnabled(movable && stems_[index] != selection->stem);
    if (action->icon().isNull()) action->setIcon(colour_dot(theme().stem(timeline_.stems(), stems_[index])));
  }
  if (!selection) return;
  for (QWidget* const control : std::initializer_list<QWidget*>{move_, amount_, bleed_only_})
    control->setEnabled(movable);
  name_->setText(stem_label(selection->stem));
  start_->show_seconds(timeline_.seconds_of(selection->range.start));
  end_->show_seconds(timeline_.seconds_of(selection->range.end));
  const double nyquist = std::ceil(timeline_.rate() / 2.0);
  const Band band = selection->band.value_or(Band{0, nyquist});
  for (const auto& [number, hertz] : {std::pair{low_, band.low_hz}, {high_, band.high_hz}}) {
    const QSignalBlocker quiet(number);
    number->setMaximum(nyquist);
    number->setValue(hertz);
  }
}

void SelectionBar::request(Edit::Kind kind, const std::string& target) {
  if (!timeline_.selection()) return;
  Edit edit{kind, *timeline_.selection()};
  if (kind == Edit::Kind::gain) edit.gain_db = static_cast<float>(gain_->value());
  if (kind == Edit::Kind::move) {
    edit.target = target;
    edit.amount = static_cast<float>(amount_->value() / 100);
    edit.bleed_only = bleed_only_->isChecked();
  }
  emit edit_requested(edit);
}

}  // namespace unbraid
