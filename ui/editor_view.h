#pragma once

#include <QMap>
#include <QWidget>
#include <span>

#include "dsp/mix/presets.h"
#include "dsp/music/chord.h"
#include "ui/editor_actions.h"
#include "ui/lane_view.h"
#include "ui/singer_menu.h"

class QBoxLayout;
class QComboBox;

namespace unbraid {

class BeatBar;
class ChordLane;
class LaneHeader;
class Overview;
class RepairList;
class SelectionBar;
class TransportBar;

/// The editor's page: a row for each lane under the overview and the ruler, then the selection and the
/// transport. It keeps the view, the selection and the current lane; for the rest it only asks.
class EditorView final : public QWidget {
  Q_OBJECT

 public:
  EditorView();

  Timeline& timeline() { return timeline_; }
  const EditorActions& commands() const { return actions_; }
  SingerMenu& singer_menu() { return *singer_menu_; }
  RepairList& repairs() { return *repairs_; }
  QWidget* lane_area() const { return lane_area_; }
  /// Puts it under the ruler, below any that were added before. It does not scroll with the lanes.
  void add_cue_row(QWidget* cues);

  /// The window takes it into its layout, under every page.
  QWidget* transport_bar() const;
  BeatBar& beat_bar();
  /// See ChordLane. With none, their row is hidden.
  void set_chords(std::vector<ChordSpan> chords, std::optional<Key> key);

  /// The mix first, and then each of `stems`, parents too. With none, it lets go of the pictures.
  void set_lanes(const std::vector<LaneSource>& lanes, const StemLayout& stems = {});
  /// In pixels, by stem, of the lanes that the user has resized. They hold from song to song.
  const QMap<QString, int>& lane_heights() const { return heights_; }
  /// For the next set_lanes.
  void set_lane_heights(QMap<QString, int> heights) { heights_ = std::move(heights); }
  /// See LaneHeader.
  void set_split_hint(const std::string& stem, const QString& hint);
  /// That of the lane which the keys act on; empty for the mix.
  std::string current_stem() const;
  void show_arrangement(const Arrangement& arrangement, bool original);
  /// Called for each frame of the display. The peaks, one for each leaf, are those of the `seconds` since the
  /// last call.
  void show_playback(bool playing, float master_peak, std::span<const float> stem_peaks, double seconds);
  /// Repaints the lanes whose pictures have changed.
  void poll_pictures();

 signals:
  void strip_changed(const std::string& stem, const unbraid::Strip& strip, bool gesture);
  void preset_chosen(const unbraid::Strips& strips);
  void speed_changed(double speed);
  void semitones_changed(double semitones);
  void gesture_ended();
  void edit_requested(const unbraid::Edit& edit);
  void split_clicked(const std::string& stem, QPoint global_position);
  /// A lane's menu is about to be shown, and can be added to.
  void menu_opening(QMenu* menu, const std::string& stem);
  /// By the pointer if it is `held`; otherwise to the clipboard.
  void dragged_out(const unbraid::Selection& selection, bool held);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Row {
    LaneHeader* header;
    LaneView* lane;
    QList<QWidget*> above;     // the singers' controls, for Tab
    QWidget* panel = nullptr;  // all of the row
    Leaves leaves;
    bool folded = false;
    int share = 0;  // of the height, as a waveform
  };

  QLayout* make_top();
  void connect_view_commands();
  void add_row(const LaneSource& source);
  void connect_lane_commands();
  /// With no `height`, it takes its share of the room again.
  void set_height(int index, std::optional<int> height);
  void drag_edge(int index, int pixels);
  void fold(int index, bool folded);
  void focus_neighbour(int index, int step);
  void set_current(int index);
  void select_in_current(std::optional<Frame> start, std::optional<Frame> end);
  void aim_pictures();

  Timeline timeline_{this};
  EditorActions actions_{this};
  SingerMenu* singer_menu_ = new SingerMenu(timeline_, this);
  QComboBox* preset_box_ = nullptr;
  QWidget* last_of_corner_ = nullptr;
  std::vector<MixPreset> presets_;
  Overview* overview_ = nullptr;
  QBoxLayout* cue_layout_;
  ChordLane* chords_;
  QWidget* chord_row_;
  QWidget* lane_area_;
  RepairList* repairs_;
  QBoxLayout* row_layout_;
  std::vector<Row> rows_;
  QMap<QString, int> heights_;
  int current_ = 0;
  SelectionBar* selection_bar_;
  TransportBar* transport_;
};

}  // namespace unbraid
