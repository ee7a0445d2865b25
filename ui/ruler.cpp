#include "ui/ruler.h"

#include <QMouseEvent>
#include <QPainter>
#include <array>
#include <cmath>

#include "dsp/base/quantities.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {
namespace {

struct TickStep {
  double seconds;
  int parts;
  int decimals;
};

/// The shortest round step that lasts at least `least` seconds.
TickStep tick_step(double least) {
  for (int decimals = 6; decimals > 0; --decimals) {
    for (const int digit : {1, 2, 5}) {
      if (const double step = digit * std::pow(10, -decimals); step >= least)
        return {step, digit == 2 ? 4 : 5, decimals};
    }
  }
  constexpr std::array<std::pair<int, int>, 13> kWhole{{{1, 5},
                                                        {2, 4},
                                                        {5, 5},
                                                        {10, 5},
                                                        {15, 3},
                                                        {30, 3},
                                                        {60, 4},
                                                        {120, 4},
                                                        {300, 5},
                                                        {600, 5},
                                                        {900, 3},
                                                        {1800, 3},
                                                        {3600, 4}}};
  for (const auto& [seconds, parts] : kWhole) {
    if (seconds >= least) return {static_cast<double>(seconds), parts, 0};
  }
  return {3600 * std::ceil(least / 3600), 2, 0};
}

bool is_on_beat(const Timeline& timeline, Frame frame) {
  const double seconds = timeline.seconds_of(frame);
  return beat_until(timeline.grid(), seconds) == beat_from(timeline.grid(), seconds);
}

}  // namespace

Ruler::Ruler(Timeline& timeline) : timeline_(timeline) {
  setAccessibleName(tr("Time ruler"));
  setToolTip(tr("Click to move the playhead. Drag to set the loop."));
  setFixedHeight(26);
  setMouseTracking(true);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&timeline, &Timeline::changed, this, qOverload<>(&QWidget::update));
  connect(&timeline, &Timeline::playhead_moved, this, qOverload<>(&QWidget::update));
}

void Ruler::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().panel);
  draw_loop(painter);
  QFont small = font();
  small.setPixelSize(11);
  painter.setFont(small);
  painter.setPen(theme().text_dim);
  const std::vector<GridLine> lines = timeline_.grid_lines();
  // Between two beats, only the time can tell where one is.
  const auto in_view = [this](const GridLine& line) {
    return timeline_.view().visible().contains(line.frame);
  };
  std::ranges::count_if(lines, in_view) >= 2 ? draw_bars(painter, lines) : draw_ticks(painter);
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
  const double x =
      std::floor(std::clamp(timeline_.view().x_of(timeline_.playhead()), -20.0, width() + 20.0)) + 0.5;
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().playhead);
  painter.drawPolygon(QPolygonF{{{x - 5, height() - 7.0}, {x + 5, height() - 7.0}, {x, height() + 0.5}}});
}

void Ruler::draw_loop(QPainter& painter) const {
  const auto& loop = timeline_.loop();
  if (!loop) return;
  const auto x_of = [this](Frame frame) {
    return std::clamp(std::floor(timeline_.view().x_of(frame)), -20.0, width() + 20.0);
  };
  const QRectF band(QPointF(x_of(loop->start), 0), QPointF(x_of(loop->end) + 1, height()));
  const QColor colour = timeline_.looping() ? theme().accent : theme().text_disabled;
  painter.fillRect(band, with_alpha(colour, 0.22));
  painter.fillRect(QRectF(band.left(), 0, band.width(), 2), colour);
  for (const double x : {band.left(), band.right() - 3}) painter.fillRect(QRectF(x, 0, 3, height()), colour);
}

void Ruler::draw_bars(QPainter& painter, const std::vector<GridLine>& lines) const {
  constexpr double kNamedBeatPixels = 48;
  const Viewport& view = timeline_.view();
  const bool names_beats = view.x_of(lines[1].frame) - view.x_of(lines[0].frame) >= kNamedBeatPixels;
  for (const auto& [frame, place, numbered] : lines) {
    const double x = std::floor(view.x_of(frame));
    if (x < 0) continue;
    const int length = numbered ? 18 : place.beat == 0 ? 8 : 4;
    painter.fillRect(QRectF(x, height() - length - 1, 1, length),
                     with_alpha(theme().text_dim, numbered ? 0.7 : 0.4));
    if (!numbered && (!names_beats || place.bar < 1)) continue;
    painter.setPen(numbered ? theme().text : theme().text_dim);
    painter.drawText(QPointF(x + 5, 16), numbered ? QString::number(place.bar)
                                                  : QString("%1.%2").arg(place.bar).arg(place.beat + 1));
  }
}

void Ruler::draw_ticks(QPainter& painter) const {
  const Viewport& view = timeline_.view();
  const double per_pixel = view.frames_per_pixel() / timeline_.rate();
  const double first = view.first() / timeline_.rate();
  const TickStep step = tick_step(per_pixel * (per_pixel < 1e-4 ? 110 : 76));
  const double tick = step.seconds / step.parts;
  for (auto count = static_cast<std::int64_t>(first / step.seconds) * step.parts;; ++count) {
    const double seconds = static_cast<double>(count) * tick;
    const double x = std::floor((seconds - first) / per_pixel);
    if (x > width()) break;
    const bool major = count % step.parts == 0;
    const int length = major ? 14 : 4;
    painter.fillRect(QRectF(x, height() - length - 1, 1, length),
                     with_alpha(theme().text_dim, major ? 0.5 : 0.3));
    const QString text = major ? to_qt(clock_text(seconds, step.decimals)) : QString();
    if (major && x >= 0 && x + 5 + painter.fontMetrics().horizontalAdvance(text) < width())
      painter.drawText(QPointF(x + 5, 16), text);
  }
}

Ruler::Grab Ruler::grab_at(double x) const {
  constexpr double kReach = 6;
  const Frame frame = timeline_.view().frame_at(x);
  if (const auto& loop = timeline_.loop()) {
    if (std::abs(timeline_.view().x_of(loop->end) - x) <= kReach) return {x, loop->start, *loop, true};
    if (std::abs(timeline_.view().x_of(loop->start) - x) <= kReach) return {x, loop->end, *loop, true};
    if (loop->contains(frame) && loop->length() < timeline_.frames()) return {x, std::nullopt, *loop, true};
  }
  return {x, timeline_.snapped(frame)};
}

void Ruler::wheelEvent(QWheelEvent* event) {
  timeline_.turn_wheel(*event);
}

void Ruler::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) grab_ = grab_at(event->position().x());
}

void Ruler::mouseMoveEvent(QMouseEvent* event) {
  const double x = event->position().x();
  if (!grab_) {
    const Grab hovered = grab_at(x);
    setCursor(!hovered.on_loop    ? Qt::ArrowCursor
              : hovered.fixed_end ? Qt::SizeHorCursor
                                  : Qt::OpenHandCursor);
    return;
  }
  grab_->moved |= std::abs(x - grab_->x) >= 4;
  if (!grab_->moved) return;
  if (const auto fixed = grab_->fixed_end) {
    const Frame frame = timeline_.snapped_at(x);
    emit timeline_.loop_requested({std::min(*fixed, frame), std::max(*fixed, frame)});
  } else {
    emit timeline_.loop_requested(
        moved(grab_->before, timeline_.view().frame_at(x) - timeline_.view().frame_at(grab_->x)));
  }
}

FrameRange Ruler::moved(FrameRange loop, Frame shift) const {
  const auto within_song = [&](Frame frames) {
    return std::max(std::min(frames, timeline_.frames() - loop.end), -loop.start);
  };
  const Frame free_start = loop.start + within_song(shift);
  const Frame start = loop.start + within_song(timeline_.snapped(free_start) - loop.start);
  // A loop of whole beats stays one, even where the tempo differs.
  const bool keeps_to_beats =
      start != free_start && !timeline_.grid().empty() && is_on_beat(timeline_, loop.end);
  return {start, keeps_to_beats ? timeline_.snapped(start + loop.length()) : start + loop.length()};
}

void Ruler::mouseReleaseEvent(QMouseEvent* /*event*/) {
  if (const auto grab = std::exchange(grab_, std::nullopt); grab && !grab->moved)
    emit timeline_.seek_requested(timeline_.snapped_at(grab->x));
}

}  // namespace unbraid
