#include "ui/timeline.h"

#include <QGuiApplication>
#include <QPainter>
#include <QWheelEvent>
#include <cmath>

#include "ui/theme.h"

namespace unbraid {

Timeline::Timeline(QObject* parent) : QObject(parent) {
  constexpr int kGlideMilliseconds = 140;
  glide_.setStartValue(0.0);
  glide_.setEndValue(1.0);
  glide_.setDuration(kGlideMilliseconds);
  glide_.setEasingCurve(QEasingCurve::OutCubic);
  connect(&glide_, &QVariantAnimation::valueChanged, this,
          [this](const QVariant& share) { show_view(glide_start_.towards(glide_end_, share.toDouble())); });
}

void Timeline::reset(int rate, Frame frames) {
  rate_ = rate;
  playhead_ = 0;
  unfinished_.clear();
  select({});
  set_view({frames, view_.width()});
  emit playhead_moved(0, 0);
}

Frame Timeline::frame_of(double seconds) const {
  return std::clamp<Frame>(std::llround(seconds * rate_), 0, frames());
}

void Timeline::show_view(const Viewport& view) {
  if (view == view_) return;
  view_ = view;
  emit view_changed();
  emit changed();
}

void Timeline::set_view(const Viewport& view) {
  glide_.stop();
  show_view(view);
}

void Timeline::glide_to(const Viewport& view) {
  glide_.stop();
  glide_start_ = view_;
  glide_end_ = view;
  glide_.start();
}

void Timeline::zoom(double factor, std::optional<double> x) {
  const Viewport from = glide_.state() == QAbstractAnimation::Running ? glide_end_ : view_;
  const double by_default = from.visible().contains(playhead_) ? from.x_of(playhead_) : from.width() / 2;
  glide_to(from.zoomed(factor, x.value_or(by_default)));
}

void Timeline::turn_wheel(const QWheelEvent& event) {
  constexpr double kZoomPerNotch = 1.5;
  const QPoint turn = event.angleDelta();
  if (std::abs(turn.x()) > std::abs(turn.y()) || event.modifiers().testFlag(Qt::ShiftModifier)) {
    set_view(view_.scrolled(-(turn.x() + turn.y()) * 0.75));
  } else {
    zoom(std::pow(kZoomPerNotch, turn.y() / double{QWheelEvent::DefaultDeltasPerStep}), event.position().x());
  }
}

void Timeline::set_playhead(Frame frame, bool follow) {
  if (frame == playhead_) return;
  const Frame from = std::exchange(playhead_, frame);
  // Not if the user has scrolled away from it, nor so close that each page would last an instant.
  if (follow && view_.visible().contains(from) && view_.visible().length() > rate_ / 2) reveal(frame);
  emit playhead_moved(from, frame);
}

void Timeline::reveal(Frame frame) {
  if (!view_.visible().contains(frame)) set_view(view_.scrolled(view_.x_of(frame) - view_.width() / 20));
}

void Timeline::draw_playhead(QPainter& painter, double x, double height) const {
  painter.fillRect(QRectF(std::floor(std::clamp(x, -9.0, 1e5)), 0, 1, height), theme().playhead);
}

void Timeline::select(std::optional<Selection> selection) {
  if (selection && selection->range.empty()) selection.reset();
  if (selection == selection_) return;
  selection_ = std::move(selection);
  emit selection_changed();
  emit changed();
}

void Timeline::set_loop(std::optional<FrameRange> loop, bool looping) {
  if (loop == loop_ && looping == looping_) return;
  loop_ = loop;
  looping_ = looping;
  emit changed();
}

void Timeline::set_grid(const BeatGrid& grid) {
  if (grid == grid_) return;
  grid_ = grid;
  emit changed();
}

void Timeline::set_counts_bars(bool counts) {
  counts_bars_ = counts;
  emit changed();
}

std::vector<GridLine> Timeline::grid_lines() const {
  return counts_bars() ? GridLines(grid_, rate_, view_).visible() : std::vector<GridLine>();
}

void Timeline::draw_bar_lines(QPainter& painter, double height) const {
  const QColor colour = with_alpha(theme().text, 0.1);
  for (const GridLine& line : grid_lines()) {
    if (const double x = view_.x_of(line.frame); line.numbered && x >= 0)
      painter.fillRect(QRectF(std::floor(x), 0, 1, height), colour);
  }
}

bool Timeline::snaps() const {
  return snapping_ && !grid_.empty() && !QGuiApplication::keyboardModifiers().testFlag(Qt::ControlModifier);
}

Frame Timeline::snapped(Frame frame) const {
  return snaps() ? GridLines(grid_, rate_, view_).snapped(frame) : frame;
}

std::optional<Frame> Timeline::next_line(bool forwards) const {
  if (!snaps()) return std::nullopt;
  const GridLines lines(grid_, rate_, view_);
  const Frame line = forwards ? lines.after(playhead_) : lines.before(playhead_);
  // So close in, a step to the next beat would leap past all that is being looked at.
  return std::abs(line - playhead_) < view_.visible().length() ? std::optional(line) : std::nullopt;
}

void Timeline::set_unfinished(std::vector<Unfinished> unfinished) {
  if (unfinished == unfinished_) return;
  unfinished_ = std::move(unfinished);
  emit changed();
}

}  // namespace unbraid
