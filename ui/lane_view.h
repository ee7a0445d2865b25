#pragma once

#include <QImage>
#include <QWidget>
#include <memory>
#include <tuple>

#include "dsp/view/lane_pictures.h"
#include "ui/frequency_view.h"
#include "ui/timeline.h"

namespace unbraid {

/// Which sound a lane shows.
struct LaneSource {
  std::string stem;  // empty for the mix
  std::shared_ptr<LanePictures> pictures;
  int index = 0;  // among the lanes of `pictures`
};

/// One stem along the timeline, as a waveform or a spectrogram, in which a user selects.
class LaneView final : public QWidget {
  Q_OBJECT

 public:
  LaneView(Timeline& timeline, LaneSource source);

  const LaneSource& source() const { return source_; }
  bool is_spectral() const { return spectral_; }
  void set_spectral(bool spectral);
  const FrequencyView& frequencies() const { return frequencies_; }
  void show_frequencies(FrequencyView frequencies);
  /// With a margin above and below.
  void show_band(Band band);
  /// A stem that is not heard is drawn faintly.
  void set_heard(bool heard);
  void set_edits(std::vector<Edit> edits);

  /// The timeline's viewport in this screen's pixels.
  Viewport device_view() const;
  /// Repaints if the pictures have changed.
  void poll();

 signals:
  void selection_dragged_out();
  void menu_requested(QPoint global_position);
  void focused();
  /// Its bar was clicked.
  void repair_clicked(const unbraid::Edit& edit);
  /// -1 for the lane above, and 1 for the lane below.
  void neighbour_requested(int step);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;
  void focusInEvent(QFocusEvent* event) override;

 private:
  /// What a press has taken hold of: edges of the selection, its inside, or empty space.
  struct Grab {
    QPointF at;
    Qt::Edges edges;
    bool inside = false;
    bool moved = false;
    Selection before;
  };

  QColor colour() const;
  FrequencyScale frequency_scale() const { return {timeline_.rate() / 2.0}; }
  double y_of(double hertz) const;
  double hertz_at(double y) const;
  QRectF rect_of(FrameRange range, const std::optional<Band>& band = std::nullopt) const;
  const Selection* own_selection() const;

  void draw_sound(QPainter& painter);
  void draw_unfinished(QPainter& painter) const;
  void draw_frequencies(QPainter& painter) const;
  void draw_edits(QPainter& painter) const;
  void draw_selection(QPainter& painter) const;

  Grab grab_at(QPointF position) const;
  const Edit* repair_at(QPointF position) const;
  Frame edge_at(double x, bool of_patch) const;
  void drag_selection(QPointF position);

  Timeline& timeline_;
  LaneSource source_;
  bool spectral_ = false;
  FrequencyView frequencies_;
  bool heard_ = true;
  std::vector<Edit> edits_;
  std::optional<Grab> grab_;

  QImage image_;
  std::tuple<Viewport, int, QRgb, bool> drawn_;  // what the image shows: view, height, colour, spectral
  std::uint64_t drawn_revision_ = 0;
};

}  // namespace unbraid
