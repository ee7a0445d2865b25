#pragma once

#include <QWidget>

#include "ui/theme.h"
#include "ui/timeline.h"

namespace unbraid {

/// A stretch of the song with words on it: a section, a named loop or a line of lyrics.
struct Cue {
  FrameRange range;
  QString label;

  bool operator==(const Cue&) const = default;
};

/// The shortest that holds `frame`, or -1.
int cue_at(const std::vector<Cue>& cues, Frame frame);

/// A thin `lane` beside a header of its height, which has a caption and `controls`.
QWidget* make_cue_row(QWidget* lane, const QString& caption, const QList<QWidget*>& controls = {});

/// A thin lane of cues along the timeline. The one under the playhead is lit.
class CueLane final : public QWidget {
  Q_OBJECT

 public:
  /// `hint` is shown while it has no cues.
  CueLane(Timeline& timeline, const QString& name, QString hint, ThemeColour colour);

  const std::vector<Cue>& cues() const { return cues_; }
  void set_cues(std::vector<Cue> cues);
  /// Lets a cue's start be dragged.
  void allow_dragging() { draggable_ = true; }

 signals:
  // The `index` is -1 where there is no cue.
  void clicked(int index, unbraid::Frame frame);
  void double_clicked(int index, unbraid::Frame frame);
  void menu_requested(int index, unbraid::Frame frame, QPoint global_position);
  /// Always between its neighbours' starts.
  void start_dragged(int index, unbraid::Frame start);
  void drag_ended();

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  struct Grab {
    double x = 0;
    int start_of = -1;
    bool moved = false;
  };

  double x_of(Frame frame) const;
  int start_near(double x) const;
  void follow_playhead(Frame from, Frame to);
  void draw_cue(QPainter& painter, int index) const;

  Timeline& timeline_;
  QString hint_;
  ThemeColour colour_;
  std::vector<Cue> cues_;
  std::vector<int> longest_first_;  // the order of drawing, so that a cue inside another can be seen
  int lit_ = -1;
  bool draggable_ = false;
  std::optional<Grab> grab_;
};

}  // namespace unbraid
