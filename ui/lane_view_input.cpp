// The pointer and the keys in a LaneView.

#include <QApplication>
#include <QMouseEvent>
#include <cmath>

#include "ui/lane_view.h"

namespace unbraid {
namespace {

constexpr double kEdgeReach = 5;  // pixels
constexpr Qt::Edges kSides = Qt::LeftEdge | Qt::RightEdge;

Qt::CursorShape cursor_for(Qt::Edges edges) {
  if (!(edges & kSides)) return Qt::SizeVerCursor;
  if (!(edges & ~kSides)) return Qt::SizeHorCursor;
  return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor
                                                                     : Qt::SizeBDiagCursor;
}

}  // namespace

LaneView::Grab LaneView::grab_at(QPointF position) const {
  Grab grab{position};
  const auto& selection = timeline_.selection();
  if (!selection || selection->stem != source_.stem) return grab;
  const QRectF area = rect_of(selection->range, selection->band);
  if (!area.adjusted(-kEdgeReach, -kEdgeReach, kEdgeReach, kEdgeReach).contains(position)) return grab;
  const auto nearer = [&grab](double at, double first, Qt::Edge first_edge, double second,
                              Qt::Edge second_edge) {
    if (std::min(std::abs(at - first), std::abs(at - second)) > kEdgeReach) return;
    grab.edges |= at < (first + second) / 2 ? first_edge : second_edge;
  };
  nearer(position.x(), area.left(), Qt::LeftEdge, area.right(), Qt::RightEdge);
  if (selection->band && spectral_)
    nearer(position.y(), area.top(), Qt::TopEdge, area.bottom(), Qt::BottomEdge);
  grab.inside = !grab.edges;
  grab.before = *selection;
  return grab;
}

const Edit* LaneView::repair_at(QPointF position) const {
  constexpr double kBarReach = 9;  // pixels from the foot
  if (position.y() < height() - kBarReach) return nullptr;
  const auto found = std::find_if(edits_.rbegin(), edits_.rend(), [&](const Edit& edit) {
    return rect_of(edit.selection.range).adjusted(-2, 0, 2, 0).contains(position);
  });
  return found == edits_.rend() ? nullptr : &*found;
}

/// A patch of a spectrogram is drawn round a sound, wherever the beats are.
Frame LaneView::edge_at(double x, bool of_patch) const {
  return of_patch ? timeline_.view().frame_at(x) : timeline_.snapped_at(x);
}

void LaneView::drag_selection(QPointF position) {
  Selection next = grab_->before;
  if (grab_->edges & kSides) {
    const Frame fixed = grab_->edges.testFlag(Qt::LeftEdge) ? next.range.end : next.range.start;
    const Frame moved = edge_at(position.x(), next.band.has_value());
    next.range = {std::min(fixed, moved), std::max(fixed, moved)};
  }
  if (grab_->edges & ~kSides) {
    const double fixed = grab_->edges.testFlag(Qt::TopEdge) ? next.band->low_hz : next.band->high_hz;
    next.band = {std::min(fixed, hertz_at(position.y())), std::max(fixed, hertz_at(position.y()))};
  }
  timeline_.select(next);
}

void LaneView::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton)
    grab_ = grab_at(event->position());
}

void LaneView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF position = event->position();
  if (!grab_) {
    const Grab hovered = grab_at(position);
    setCursor(repair_at(position) != nullptr ? Qt::PointingHandCursor
              : hovered.edges                ? cursor_for(hovered.edges)
              : hovered.inside               ? Qt::OpenHandCursor
              : spectral_                    ? Qt::CrossCursor
                                             : Qt::IBeamCursor);
    return;
  }
  if (event->buttons().testFlag(Qt::MiddleButton)) {
    const QPointF pulled = position - std::exchange(grab_->at, position);
    timeline_.set_view(timeline_.view().scrolled(-pulled.x()));
    if (spectral_) show_frequencies(frequencies_.scrolled(pulled.y() / height()));
    return;
  }
  if (!grab_->moved) {
    if ((position - grab_->at).manhattanLength() < (grab_->inside ? QApplication::startDragDistance() : 4))
      return;
    grab_->moved = true;
    if (grab_->inside) {
      grab_.reset();
      emit selection_dragged_out();
      return;
    }
    if (!grab_->edges) {
      // A new selection is an empty one, held by a corner.
      const bool is_patch = spectral_ && !event->modifiers().testFlag(Qt::ShiftModifier);
      const Frame frame = edge_at(grab_->at.x(), is_patch);
      grab_->before = {source_.stem, {frame, frame}};
      grab_->edges = Qt::RightEdge;
      if (is_patch) {
        const double hertz = hertz_at(grab_->at.y());
        grab_->before.band = {hertz, hertz};
        grab_->edges |= Qt::TopEdge;
      }
    }
  }
  if (const double beyond = position.x() - std::clamp<double>(position.x(), 0, width()); beyond != 0)
    timeline_.set_view(timeline_.view().scrolled(beyond / 4));
  drag_selection(position);
}

void LaneView::mouseReleaseEvent(QMouseEvent* event) {
  const std::optional<Grab> grab = std::exchange(grab_, std::nullopt);
  if (!grab || grab->moved || event->button() != Qt::LeftButton) return;
  if (const Edit* const repair = repair_at(grab->at)) return emit repair_clicked(*repair);
  if (!grab->inside && !grab->edges) timeline_.select({});
  emit timeline_.seek_requested(timeline_.snapped_at(grab->at.x()));
}

void LaneView::wheelEvent(QWheelEvent* event) {
  if (!spectral_ || !event->modifiers().testFlag(Qt::ControlModifier)) return timeline_.turn_wheel(*event);
  const double notches =
      (event->angleDelta().x() + event->angleDelta().y()) / double{QWheelEvent::DefaultDeltasPerStep};
  show_frequencies(event->modifiers().testFlag(Qt::ShiftModifier)
                       ? frequencies_.scrolled(notches / 8)
                       : frequencies_.zoomed(std::pow(1.3, notches), 1 - event->position().y() / height()));
}

void LaneView::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down)
    return emit neighbour_requested(event->key() == Qt::Key_Up ? -1 : 1);
  if (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right) return event->ignore();
  // A step is a share of what is on screen, so zooming in makes it finer.
  const double pixels = event->modifiers().testFlag(Qt::ControlModifier) ? 1 : width() / 50.0;
  const Frame step = std::max<Frame>(std::llround(pixels * timeline_.view().frames_per_pixel()), 1);
  const Frame from = timeline_.playhead();
  const bool forwards = event->key() == Qt::Key_Right;
  const Frame stepped = std::clamp<Frame>(from + (forwards ? step : -step), 0, timeline_.frames());
  const Frame to = timeline_.next_line(forwards).value_or(stepped);
  if (event->modifiers().testFlag(Qt::ShiftModifier)) {
    Selection next{source_.stem, {from, from}};
    if (const auto& old = timeline_.selection();
        old && old->stem == source_.stem && (old->range.start == from || old->range.end == from)) {
      next = *old;
    }
    const Frame fixed = next.range.start == from ? next.range.end : next.range.start;
    next.range = {std::min(fixed, to), std::max(fixed, to)};
    timeline_.select(next);
  }
  emit timeline_.seek_requested(to);
  timeline_.reveal(to);
}

void LaneView::contextMenuEvent(QContextMenuEvent* event) {
  emit menu_requested(event->globalPos());
}

void LaneView::focusInEvent(QFocusEvent* /*event*/) {
  emit focused();
}

}  // namespace unbraid
