#include "ui/drop_zone.h"

#include <QPainter>
#include <cmath>
#include <numbers>

#include "ui/controls.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr QSize kStrandsSize(340, 84);
constexpr int kStrandsTop = 34;

}  // namespace

DropZone::DropZone(const QString& title, const QString& explanation, QLayout* buttons) {
  QLabel* const heading = make_label(title, "display");
  QLabel* const text = make_label(explanation, "dim");
  for (QLabel* const label : {heading, text}) label->setAlignment(Qt::AlignCenter);
  setLayout(column({kStrandsSize.height() + 18, heading, text, 10, row({Stretch{}, buttons, Stretch{}})}, 8,
                   {32, kStrandsTop, 32, 32}));
  setFixedWidth(640);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void DropZone::set_lit(bool lit) {
  lit_ = lit;
  update();
}

void DropZone::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  QPen outline(lit_ ? theme().accent : theme().text_disabled, 1.5);
  outline.setDashPattern({5, 4});
  painter.setPen(outline);
  painter.setBrush(blend(theme().panel, theme().accent, lit_ ? 0.12 : 0));
  painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 16, 16);
  draw_strands(painter);
}

/// Four strands that start as one braid and end as four waves.
void DropZone::draw_strands(QPainter& painter) const {
  constexpr double kTurn = 2 * std::numbers::pi;
  painter.translate((width() - kStrandsSize.width()) / 2.0, kStrandsTop + kStrandsSize.height() / 2.0);
  int index = 0;
  for (const auto& [role, cycles] :
       {std::pair{Role::drums, 15}, {Role::bass, 5}, {Role::other, 11}, {Role::vocals, 8}}) {
    QPolygonF strand;
    for (int x = 0; x <= kStrandsSize.width(); ++x) {
      const double along = static_cast<double>(x) / kStrandsSize.width();
      const double opening = std::clamp((along - 0.3) / 0.32, 0.0, 1.0);
      const double apart = opening * opening * (3 - 2 * opening);
      const double braided = 10 * std::sin(kTurn * (along * 4.5 + index / 4.0));
      const double swell = std::sin(std::numbers::pi * std::clamp((along - 0.56) / 0.44, 0.0, 1.0));
      const double alone = (index - 1.5) * 22 + 6 * swell * swell * std::sin(kTurn * along * cycles);
      strand << QPointF(x, std::lerp(braided, alone, apart));
    }
    painter.setPen(QPen(theme().role(role), 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(strand);
    ++index;
  }
}

}  // namespace unbraid
