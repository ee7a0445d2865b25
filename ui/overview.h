#pragma once

#include <QImage>
#include <QWidget>
#include <memory>

#include "dsp/view/lane_pictures.h"
#include "ui/timeline.h"

namespace unbraid {

/// The whole song in a strip: which part the lanes show, and how far separation has got. A drag scrolls.
class Overview final : public QWidget {
  Q_OBJECT

 public:
  explicit Overview(Timeline& timeline);

  void set_pictures(std::shared_ptr<LanePictures> mix);
  /// Repaints if the pictures have changed.
  void poll();

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  Viewport whole() const { return {timeline_.frames(), static_cast<double>(width())}; }

  Timeline& timeline_;
  std::shared_ptr<LanePictures> pictures_;
  QImage image_;
  std::optional<std::uint64_t> drawn_revision_;
  bool drawn_dark_ = false;
  Frame grab_offset_ = 0;  // from the start of the view to the pointer
};

}  // namespace unbraid
