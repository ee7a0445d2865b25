#include "ui/overview.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/lane_painter.h"
#include "ui/theme.h"

namespace unbraid {

Overview::Overview(Timeline& timeline) : timeline_(timeline) {
  setAccessibleName(tr("Overview"));
  setToolTip(tr("Drag to scroll. Double-click to see the whole song."));
  setFixedHeight(32);
  connect(&timeline, &Timeline::changed, this, qOverload<>(&QWidget::update));
  connect(&timeline, &Timeline::playhead_moved, this, qOverload<>(&QWidget::update));
}

void Overview::set_pictures(std::shared_ptr<LanePictures> mix) {
  pictures_ = std::move(mix);
  drawn_revision_.reset();
  update();
}

void Overview::poll() {
  if (pictures_ && pictures_->revision() != drawn_revision_) update();
}

void Overview::paintEvent(QPaintEvent* /*event*/) {
  if (!pictures_) return;
  const QSize pixels = size() * devicePixelRatio();
  if (image_.size() != pixels || drawn_revision_ != pictures_->revision() || drawn_dark_ != theme().dark) {
    drawn_revision_ = pictures_->revision();
    drawn_dark_ = theme().dark;
    if (image_.size() != pixels) image_ = QImage(pixels, QImage::Format_RGB32);
    image_.setDevicePixelRatio(devicePixelRatio());
    paint_waveform(image_, *pictures_, 0, whole().resized(pixels.width()),
                   {theme().window, blend(theme().window, theme().mix, 0.55)}, false);
  }
  QPainter painter(this);
  painter.drawImage(0, 0, image_);
  const auto rect_of = [this](FrameRange range) {
    return QRectF(QPointF(whole().x_of(range.start), 0), QPointF(whole().x_of(range.end), height()));
  };
  if (!timeline_.unfinished().empty()) painter.fillRect(0, height() - 3, width(), 3, theme().success);
  for (const auto& [range, previewed] : timeline_.unfinished())
    painter.fillRect(rect_of(range).adjusted(0, height() - 3, 0, 0),
                     previewed ? theme().warning : theme().control_hover);
  if (const FrameRange visible = timeline_.view().visible(); visible.length() < timeline_.frames()) {
    QRectF frame = rect_of(visible).adjusted(0.5, 0.5, -0.5, -0.5);
    frame.setWidth(std::max(frame.width(), 4.0));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().accent);
    painter.setBrush(with_alpha(theme().accent, 0.2));
    painter.drawRoundedRect(frame, 3, 3);
    painter.setRenderHint(QPainter::Antialiasing, false);
  }
  timeline_.draw_playhead(painter, whole().x_of(timeline_.playhead()), height());
}

void Overview::mousePressEvent(QMouseEvent* event) {
  const Frame frame = whole().frame_at(event->position().x());
  const FrameRange visible = timeline_.view().visible();
  if (visible.length() == timeline_.frames()) emit timeline_.seek_requested(frame);
  grab_offset_ = visible.contains(frame) ? frame - visible.start : visible.length() / 2;
  mouseMoveEvent(event);
}

void Overview::mouseMoveEvent(QMouseEvent* event) {
  const Viewport& view = timeline_.view();
  timeline_.set_view(view.scrolled(view.x_of(whole().frame_at(event->position().x()) - grab_offset_)));
}

void Overview::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
  timeline_.glide_to(timeline_.view().showing({0, timeline_.frames()}));
}

}  // namespace unbraid
