#include "ui/fader.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/theme.h"

namespace unbraid {
namespace {

constexpr double kHandleRadius = 6;
constexpr double kFaderInset = kHandleRadius + 2;
constexpr double kMeterRangeDb = 54;
constexpr double kMeterFallDbPerSecond = 40;

}  // namespace

Fader::Fader(const QString& name, int lowest, int highest, int resting, int origin)
    : QSlider(Qt::Horizontal), resting_(resting), origin_(origin), colour_([] { return theme().accent; }) {
  setAccessibleName(name);
  setToolTip(name);
  setRange(lowest, highest);
  setValue(resting);
  setFocusPolicy(Qt::TabFocus);
}

double Fader::x_of(int position) const {
  return kFaderInset + (width() - 2 * kFaderInset) * (position - minimum()) / (maximum() - minimum());
}

void Fader::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double y = height() / 2.0;
  const auto line = [&](const QColor& colour, int from, int to) {
    painter.setPen(QPen(colour, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QLineF(x_of(from), y, x_of(to), y));
  };
  painter.fillRect(QRectF(std::floor(x_of(resting_)), y - 6, 1, 12), theme().text_disabled);
  line(theme().control_hover, minimum(), maximum());
  if (value() != origin_) line(colour_(), origin_, value());
  painter.setPen(hasFocus() ? QPen(theme().accent, 2.5)
                            : QPen(theme().dark ? theme().panel : theme().text_disabled, 1));
  painter.setBrush(theme().dark ? theme().text : theme().panel);
  painter.drawEllipse(QPointF(x_of(value()), y), kHandleRadius, kHandleRadius);
}

void Fader::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const double offset = x_of(value()) - event->position().x();
  const bool on_handle = std::abs(offset) <= kFaderInset;
  grab_offset_ = on_handle ? offset : 0;
  setSliderDown(true);
  if (!on_handle) mouseMoveEvent(event);
}

void Fader::mouseMoveEvent(QMouseEvent* event) {
  if (!isSliderDown()) return;
  const double x = event->position().x() + grab_offset_;
  const double share = (x - kFaderInset) / (width() - 2 * kFaderInset);
  const bool at_rest = std::abs(x - x_of(resting_)) < 1.5;
  setValue(at_rest ? resting_ : qRound(std::lerp(minimum(), maximum(), share)));
}

void Fader::mouseReleaseEvent(QMouseEvent* /*event*/) {
  setSliderDown(false);
}

void Fader::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  setSliderDown(true);  // so that the release ends this as a step of its own
  setValue(resting_);
}

LevelMeter::LevelMeter(const QString& name) {
  setAccessibleName(name);
  setFixedWidth(5);
}

void LevelMeter::show_peak(float peak, double seconds) {
  constexpr double kOverSeconds = 1.5;
  const double fallen = level_ - seconds * kMeterFallDbPerSecond / kMeterRangeDb;
  const double level =
      std::clamp(std::max(1 + 20 * std::log10(peak + 1e-9) / kMeterRangeDb, fallen), 0.0, 1.0);
  if (level != level_ || over_seconds_ > 0) update();
  level_ = level;
  over_seconds_ = peak > 1 ? kOverSeconds : over_seconds_ - seconds;
}

void LevelMeter::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().control);
  painter.drawRoundedRect(rect(), 2, 2);
  QLinearGradient colours(0, height(), 0, 0);
  colours.setStops({{0, theme().success}, {0.78, theme().success}, {0.95, theme().warning}});
  painter.setBrush(colours);
  painter.drawRoundedRect(QRectF(0, height() * (1 - level_), width(), height() * level_), 2, 2);
  painter.setBrush(theme().error);
  if (over_seconds_ > 0) painter.drawRoundedRect(QRectF(0, 0, width(), 5), 2, 2);
}

}  // namespace unbraid
