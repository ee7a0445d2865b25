#pragma once

#include <QObject>
#include <QVariantAnimation>
#include <optional>
#include <vector>

#include "dsp/mix/arrangement.h"
#include "dsp/view/grid_lines.h"
#include "dsp/view/viewport.h"

class QPainter;
class QWheelEvent;

namespace unbraid {

/// A stretch of the song whose stems are not final.
struct Unfinished {
  FrameRange range;
  bool previewed = false;

  bool operator==(const Unfinished&) const = default;
};

/// What the overview, the ruler and the lanes have in common. Its viewport is in the lanes' logical pixels.
class Timeline final : public QObject {
  Q_OBJECT

 public:
  explicit Timeline(QObject* parent);

  /// Starts again, showing all of a new song.
  void reset(int rate, Frame frames);

  int rate() const { return rate_; }
  Frame frames() const { return view_.song_frames(); }
  double seconds_of(Frame frame) const { return static_cast<double>(frame) / rate_; }
  /// Kept within the song.
  Frame frame_of(double seconds) const;

  const StemLayout& stems() const { return stems_; }
  void set_stems(StemLayout stems) { stems_ = std::move(stems); }

  const Viewport& view() const { return view_; }
  void set_view(const Viewport& view);
  void glide_to(const Viewport& view);
  /// About `x`, or by default about the playhead if that can be seen.
  void zoom(double factor, std::optional<double> x = std::nullopt);
  /// Zooms, or scrolls if the wheel turns sideways or Shift is held.
  void turn_wheel(const QWheelEvent& event);

  Frame playhead() const { return playhead_; }
  /// With `follow`, the view turns the page if the playhead leaves it.
  void set_playhead(Frame frame, bool follow);
  void reveal(Frame frame);
  void draw_playhead(QPainter& painter, double x, double height) const;

  const std::optional<Selection>& selection() const { return selection_; }
  /// One that is empty is none.
  void select(std::optional<Selection> selection);

  const std::optional<FrameRange>& loop() const { return loop_; }
  bool looping() const { return looping_; }
  void set_loop(std::optional<FrameRange> loop, bool looping);

  const BeatGrid& grid() const { return grid_; }
  void set_grid(const BeatGrid& grid);
  /// Those in view. None for a song with no tempo, or while the ruler counts seconds.
  std::vector<GridLine> grid_lines() const;
  bool counts_bars() const { return counts_bars_ && !grid_.empty(); }
  void set_counts_bars(bool counts);
  void draw_bar_lines(QPainter& painter, double height) const;

  void set_snapping(bool snapping) { snapping_ = snapping; }
  /// On a bar or a beat if one is near, unless snapping is off or Ctrl is held.
  Frame snapped(Frame frame) const;
  Frame snapped_at(double x) const { return snapped(view_.frame_at(x)); }
  /// The next bar or beat from the playhead, on the same terms.
  std::optional<Frame> next_line(bool forwards) const;

  const std::vector<Unfinished>& unfinished() const { return unfinished_; }
  void set_unfinished(std::vector<Unfinished> unfinished);

 signals:
  void view_changed();
  /// Anything that is drawn, but for the playhead.
  void changed();
  void playhead_moved(unbraid::Frame from, unbraid::Frame to);
  void selection_changed();

  // Requests from the views.
  void seek_requested(unbraid::Frame frame);
  void loop_requested(unbraid::FrameRange range);

 private:
  void show_view(const Viewport& view);
  bool snaps() const;

  int rate_ = 44100;
  StemLayout stems_;
  Viewport view_;
  Viewport glide_start_;
  Viewport glide_end_;
  QVariantAnimation glide_;
  Frame playhead_ = 0;
  std::optional<Selection> selection_;
  std::optional<FrameRange> loop_;
  bool looping_ = false;
  BeatGrid grid_;
  bool counts_bars_ = true;
  bool snapping_ = true;
  std::vector<Unfinished> unfinished_;
};

}  // namespace unbraid
