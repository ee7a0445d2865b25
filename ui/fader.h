#pragma once

#include <QSlider>
#include <functional>

namespace unbraid {

/// A slider that fills from an origin, and goes back to its resting value on a double click.
class Fader final : public QSlider {
 public:
  Fader(const QString& name, int lowest, int highest, int resting, int origin);

  /// Asked at each paint, so that it follows the theme.
  void set_colour(std::function<QColor()> colour) { colour_ = std::move(colour); }
  QSize sizeHint() const override { return {100, 18}; }
  QSize minimumSizeHint() const override { return {36, 18}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  double x_of(int position) const;

  int resting_;
  int origin_;
  double grab_offset_ = 0;  // pixels from the pointer to the handle's centre
  std::function<QColor()> colour_;
};

/// An upright peak meter that falls back gently.
class LevelMeter final : public QWidget {
 public:
  explicit LevelMeter(const QString& name);

  /// The largest sample in the `seconds` since the last call.
  void show_peak(float peak, double seconds);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  double level_ = 0;         // of the height
  double over_seconds_ = 0;  // for which it still shows that the level passed full scale
};

}  // namespace unbraid
