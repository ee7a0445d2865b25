#include "ui/cue_lane.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <numeric>

#include "ui/controls.h"
#include "ui/lane_header.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

constexpr int kCueRowHeight = 26;

}  // namespace

int cue_at(const std::vector<Cue>& cues, Frame frame) {
  int found = -1;
  for (int index = 0; index < std::ssize(cues); ++index) {
    const FrameRange range = cues[index].range;
    if (range.contains(frame) && (found < 0 || range.length() < cues[found].range.length())) found = index;
  }
  return found;
}

CueLane::CueLane(Timeline& timeline, const QString& name, QString hint, ThemeColour colour)
    : timeline_(timeline), hint_(std::move(hint)), colour_(colour) {
  setAccessibleName(name);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setFixedHeight(kCueRowHeight);
  setMouseTracking(true);
  connect(&timeline, &Timeline::view_changed, this, qOverload<>(&QWidget::update));
  connect(&timeline, &Timeline::playhead_moved, this, &CueLane::follow_playhead);
}

QWidget* make_cue_row(QWidget* lane, const QString& caption, const QList<QWidget*>& controls) {
  QBoxLayout* const line = row({make_label(caption, "caption"), Stretch{}}, 4, {16, 0, 10, 1});
  for (QWidget* const control : controls) line->addWidget(control);
  QWidget* const header = make_panel("cue-header", line);
  header->setFixedSize(kLaneHeaderWidth, lane->minimumHeight());
  return make_panel(nullptr, row({header, lane}, 0));
}

void CueLane::set_cues(std::vector<Cue> cues) {
  if (cues == cues_) return;
  cues_ = std::move(cues);
  longest_first_.resize(cues_.size());
  std::iota(longest_first_.begin(), longest_first_.end(), 0);
  std::ranges::stable_sort(longest_first_, std::greater{},
                           [this](int index) { return cues_[index].range.length(); });
  lit_ = cue_at(cues_, timeline_.playhead());
  update();
}

void CueLane::follow_playhead(Frame from, Frame to) {
  if (const int lit = cue_at(cues_, to); lit != lit_) {
    lit_ = lit;
    return update();
  }
  for (const Frame frame : {from, to}) update(static_cast<int>(x_of(frame)) - 1, 0, 3, height());
}

double CueLane::x_of(Frame frame) const {
  return std::clamp(std::floor(timeline_.view().x_of(frame)), -8.0, width() + 8.0);
}

int CueLane::start_near(double x) const {
  constexpr double kReach = 4;  // pixels
  const auto found = std::ranges::find_if(
      cues_, [&](const Cue& cue) { return std::abs(x_of(cue.range.start) - x) <= kReach; });
  return draggable_ && found != cues_.end() ? static_cast<int>(found - cues_.begin()) : -1;
}

void CueLane::paintEvent(QPaintEvent* event) {
  QPainter painter(this);
  QFont small = font();
  small.setPixelSize(11);
  small.setWeight(cues_.empty() ? QFont::Normal : QFont::DemiBold);
  painter.setFont(small);
  painter.fillRect(rect(), theme().lane);
  painter.fillRect(0, height() - 1, width(), 1, theme().border);
  painter.setPen(theme().text_dim);
  if (cues_.empty()) painter.drawText(rect().adjusted(10, 0, 0, 0), Qt::AlignVCenter, hint_);
  for (const int index : longest_first_) {
    const FrameRange range = cues_[index].range;
    if (x_of(range.end) + 2 >= event->rect().left() && x_of(range.start) <= event->rect().right())
      draw_cue(painter, index);
  }
  timeline_.draw_playhead(painter, timeline_.view().x_of(timeline_.playhead()), height());
}

void CueLane::draw_cue(QPainter& painter, int index) const {
  const Cue& cue = cues_[index];
  const double left = x_of(cue.range.start);
  const QRectF area(left, 3, std::max(x_of(cue.range.end) - left - 1, 2.0), height() - 7);
  painter.fillRect(area, blend(theme().lane, theme().*colour_, index == lit_ ? 0.4 : 0.16));
  painter.fillRect(QRectF(area.topLeft(), QSizeF(2, area.height())), theme().*colour_);
  const QRectF room = (area & QRectF(rect())).adjusted(6, 0, -2, 0);
  const QString whole = cue.label.simplified();
  const QString shown =
      painter.fontMetrics().elidedText(whole, Qt::ElideRight, static_cast<int>(room.width()));
  painter.setPen(theme().text);
  if (shown == whole || shown.size() > 1)
    painter.drawText(room, Qt::AlignVCenter | Qt::TextSingleLine, shown);
}

bool CueLane::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* const help = static_cast<QHelpEvent*>(event);
  const int index = cue_at(cues_, timeline_.view().frame_at(help->x()));
  QToolTip::showText(help->globalPos(), index < 0 ? QString() : plain_tooltip(cues_[index].label), this);
  return true;
}

void CueLane::wheelEvent(QWheelEvent* event) {
  timeline_.turn_wheel(*event);
}

void CueLane::mousePressEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton)
    grab_ = Grab{event->position().x(), start_near(event->position().x())};
}

void CueLane::mouseMoveEvent(QMouseEvent* event) {
  const double x = event->position().x();
  if (!grab_) return setCursor(start_near(x) >= 0 ? Qt::SizeHorCursor : Qt::ArrowCursor);
  const int index = grab_->start_of;
  if (index < 0 || index >= std::ssize(cues_) || (!grab_->moved && std::abs(x - grab_->x) < 3)) return;
  grab_->moved = true;
  const Frame gap = timeline_.rate() / 20;
  const Frame earliest = index > 0 ? cues_[index - 1].range.start + gap : 0;
  const Frame latest = cues_[index].range.end - gap;
  if (earliest <= latest)
    emit start_dragged(index, std::clamp(timeline_.view().frame_at(x), earliest, latest));
}

void CueLane::mouseReleaseEvent(QMouseEvent* /*event*/) {
  const std::optional<Grab> grab = std::exchange(grab_, std::nullopt);
  if (!grab) return;
  if (grab->moved) return emit drag_ended();
  const Frame frame = timeline_.view().frame_at(grab->x);
  emit clicked(cue_at(cues_, frame), frame);
}

void CueLane::mouseDoubleClickEvent(QMouseEvent* event) {
  const Frame frame = timeline_.view().frame_at(event->position().x());
  if (event->button() == Qt::LeftButton) emit double_clicked(cue_at(cues_, frame), frame);
}

void CueLane::contextMenuEvent(QContextMenuEvent* event) {
  const Frame frame = timeline_.view().frame_at(event->x());
  emit menu_requested(cue_at(cues_, frame), frame, event->globalPos());
}

}  // namespace unbraid
