#pragma once

#include <QWidget>

#include "dsp/music/chord.h"
#include "ui/timeline.h"

namespace unbraid {

/// The chords along the song. A click goes to a chord's start.
class ChordLane final : public QWidget {
  Q_OBJECT

 public:
  explicit ChordLane(Timeline& timeline);

  /// As they are heard. They are spelt to suit `key`.
  void set_chords(std::vector<ChordSpan> chords, std::optional<Key> key);
  /// Empty where none is played.
  QString name_at(Frame frame) const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  const ChordSpan* span_at(Frame frame) const;
  QRectF rect_of(const ChordSpan& span) const;
  void draw_name(QPainter& painter, const ChordSpan& span, const QRectF& area) const;

  Timeline& timeline_;
  std::vector<ChordSpan> chords_;
  std::optional<Key> key_;
};

}  // namespace unbraid
