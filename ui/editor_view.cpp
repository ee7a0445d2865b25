#include "ui/editor_view.h"

#include <QApplication>
#include <QKeyEvent>
#include <map>

#include "ui/chord_lane.h"
#include "ui/controls.h"
#include "ui/cue_lane.h"
#include "ui/fader.h"
#include "ui/lane_header.h"
#include "ui/overview.h"
#include "ui/repair_list.h"
#include "ui/ruler.h"
#include "ui/selection_bar.h"
#include "ui/singer_lane.h"
#include "ui/text_format.h"
#include "ui/transport_bar.h"

namespace unbraid {
namespace {

// The shares of the height that rows get.
constexpr int kMixShare = 6;
constexpr int kStemShare = 10;
constexpr int kVocalShare = 13;  // with the singer lane
constexpr int kSpectrogramShare = 26;

/// The children that Tab reaches, in order.
QList<QWidget*> tab_stops(const QWidget& parent) {
  QList<QWidget*> found = parent.findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
  found.removeIf([](const QWidget* child) { return (child->focusPolicy() & Qt::TabFocus) == 0; });
  return found;
}

}  // namespace

EditorView::EditorView() {
  QLayout* const top = make_top();
  row_layout_ = column({}, 0);
  lane_area_ = make_scrolling(row_layout_);
  chords_ = new ChordLane(timeline_);
  chord_row_ = make_cue_row(chords_, tr("CHORDS"));
  cue_layout_ = column({chord_row_}, 0);
  repairs_ = new RepairList(timeline_, actions_.repairs);
  QLayout* const middle = row({column({top, cue_layout_, lane_area_}, 0), repairs_}, 0);
  selection_bar_ = new SelectionBar(timeline_, actions_);
  transport_ = new TransportBar(timeline_, actions_);
  setLayout(column({middle, selection_bar_}, 0));

  connect(selection_bar_, &SelectionBar::edit_requested, this, &EditorView::edit_requested);
  connect(selection_bar_, &SelectionBar::dragged_out, this,
          [this](bool held) { emit dragged_out(*timeline_.selection(), held); });
  connect(transport_, &TransportBar::speed_changed, this, &EditorView::speed_changed);
  connect(transport_, &TransportBar::semitones_changed, this, &EditorView::semitones_changed);
  connect(transport_, &TransportBar::gesture_ended, this, &EditorView::gesture_ended);
  connect(&timeline_, &Timeline::view_changed, this, &EditorView::aim_pictures);
  connect_view_commands();
  connect_lane_commands();
}

void EditorView::add_cue_row(QWidget* cues) {
  cue_layout_->addWidget(cues);
}

QWidget* EditorView::transport_bar() const {
  return transport_;
}

BeatBar& EditorView::beat_bar() {
  return transport_->beat_bar();
}

void EditorView::set_chords(std::vector<ChordSpan> chords, std::optional<Key> key) {
  chord_row_->setVisible(!chords.empty());
  chords_->set_chords(std::move(chords), key);
}

QLayout* EditorView::make_top() {
  preset_box_ = make_combo(tr("Mixer preset"));
  preset_box_->setPlaceholderText(tr("Custom mix"));
  preset_box_->setFocusPolicy(Qt::TabFocus);
  preset_box_->setFixedWidth(140);
  connect(preset_box_, &QComboBox::activated, this,
          [this](int index) { emit preset_chosen(presets_[index].strips); });
  QWidget* const corner = make_panel(
      "bar-above",
      row({preset_box_, Stretch{}, make_action_button(actions_.zoom_out, "tool"),
           make_action_button(actions_.zoom_in, "tool"), make_action_button(actions_.zoom_fit, "tool")},
          0, {16, 0, 10, 0}));
  corner->setFixedWidth(kLaneHeaderWidth);
  last_of_corner_ = corner->findChildren<QPushButton*>().last();
  overview_ = new Overview(timeline_);
  return row({corner, column({overview_, new Ruler(timeline_)}, 0)}, 0);
}

void EditorView::connect_view_commands() {
  const auto on = [this](QAction* action, auto slot) {
    connect(action, &QAction::triggered, this, [this, slot] {
      if (!rows_.empty()) slot();
    });
  };
  on(actions_.zoom_in, [this] { timeline_.zoom(2); });
  on(actions_.zoom_out, [this] { timeline_.zoom(0.5); });
  on(actions_.zoom_fit, [this] {
    timeline_.glide_to(timeline_.view().showing({0, timeline_.frames()}));
    for (const Row& each : rows_) each.lane->show_frequencies({});
  });
  on(actions_.zoom_selection, [this] {
    const auto [start, end] = timeline_.selection()->range;
    timeline_.glide_to(timeline_.view().showing({start - (end - start) / 4, end + (end - start) / 4}));
    const Selection& selection = *timeline_.selection();
    for (const Row& each : rows_) {
      if (selection.band && each.lane->source().stem == selection.stem) each.lane->show_band(*selection.band);
    }
  });
  on(actions_.mute, [this] { rows_[current_].header->toggle_mute(); });
  on(actions_.solo, [this] { rows_[current_].header->toggle_solo(); });
  on(actions_.spectrogram, [this] { rows_[current_].header->toggle_spectral(); });
  on(actions_.select_all,
     [this] { timeline_.select(Selection{rows_[current_].lane->source().stem, {0, timeline_.frames()}}); });
  on(actions_.select_from, [this] { select_in_current(timeline_.playhead(), std::nullopt); });
  on(actions_.select_to, [this] { select_in_current(std::nullopt, timeline_.playhead()); });
  on(actions_.deselect, [this] { timeline_.select({}); });
}

void EditorView::connect_lane_commands() {
  constexpr int kHeightStep = 32;
  for (const auto& [action, pixels] :
       {std::pair{actions_.taller, kHeightStep}, {actions_.shorter, -kHeightStep}}) {
    connect(action, &QAction::triggered, this, [this, step = pixels] {
      if (!rows_.empty()) set_height(current_, rows_[current_].panel->height() + step);
    });
  }
  for (const auto& [action, zoom] :
       {std::pair{actions_.zoom_in_frequency, 1.5}, {actions_.zoom_out_frequency, 1 / 1.5}}) {
    connect(action, &QAction::triggered, this, [this, factor = zoom] {
      if (rows_.empty()) return;
      const Row& current = rows_[current_];
      if (!current.lane->is_spectral()) current.header->toggle_spectral();
      current.lane->show_frequencies(current.lane->frequencies().zoomed(factor, 0.5));
    });
  }
  connect(actions_.even_heights, &QAction::triggered, this, [this] {
    for (int index = 0; index < std::ssize(rows_); ++index) set_height(index, std::nullopt);
  });
}

void EditorView::set_height(int index, std::optional<int> height) {
  constexpr int kTallest = 2000;
  const Row& resized = rows_[index];
  const int least = resized.panel->minimumSizeHint().height();
  resized.panel->setMinimumHeight(height ? std::clamp(*height, least, kTallest) : 0);
  const QString stem = to_qt(resized.lane->source().stem);
  heights_.remove(stem);
  if (height) heights_[stem] = resized.panel->minimumHeight();
  const int share = resized.lane->is_spectral() ? kSpectrogramShare : resized.share;
  row_layout_->setStretch(index, height ? 0 : share);
}

void EditorView::drag_edge(int index, int pixels) {
  // The rows above stay as they are, so that the edge follows the pointer. For the last edge they give way
  // instead, since there is nothing below it.
  const bool is_last = index + 1 == std::ssize(rows_);
  for (int above = 0; above < index && !is_last; ++above) set_height(above, rows_[above].panel->height());
  set_height(index, rows_[index].panel->height() + pixels);
}

void EditorView::select_in_current(std::optional<Frame> start, std::optional<Frame> end) {
  const std::string& stem = rows_[current_].lane->source().stem;
  const Selection everything{stem, {0, timeline_.frames()}};
  Selection next =
      timeline_.selection() && timeline_.selection()->stem == stem ? *timeline_.selection() : everything;
  next.range = {start.value_or(next.range.start), end.value_or(next.range.end)};
  if (next.range.empty()) next.range = {start.value_or(0), end.value_or(timeline_.frames())};
  timeline_.select(next);
}

void EditorView::set_lanes(const std::vector<LaneSource>& lanes, const StemLayout& stems) {
  clear_layout(row_layout_);
  rows_.clear();
  timeline_.select({});
  overview_->set_pictures(lanes.empty() ? nullptr : lanes.front().pictures);
  timeline_.set_stems(stems);
  for (const LaneSource& source : lanes) add_row(source);
  selection_bar_->show_stems();
  presets_.clear();
  for (const MixPreset& preset : mix_presets(stems)) {
    // "No vocals" is karaoke.
    if (std::ranges::count(presets_, preset.strips, &MixPreset::strips) == 0) presets_.push_back(preset);
  }
  presets_.insert(presets_.begin(), MixPreset{});
  preset_box_->clear();
  for (const MixPreset& preset : presets_) preset_box_->addItem(preset_label(preset));
  if (rows_.empty()) return;
  set_current(0);
  aim_pictures();
  // Rows are made after the bars below them, but Tab should reach them first.
  QWidget* before = last_of_corner_;
  for (const Row& each : rows_) {
    for (QWidget* const control : each.above + tab_stops(*each.header) + QList<QWidget*>{each.lane})
      setTabOrder(std::exchange(before, control), control);
  }
}

void EditorView::add_row(const LaneSource& source) {
  const auto index = static_cast<int>(rows_.size());
  const std::string stem = source.stem;
  const StemLayout& stems = timeline_.stems();
  const std::vector<std::string> vocals = stems.heads_of(Role::vocals);
  const bool with_singers = !vocals.empty() && vocals.front() == stem;
  const int share = stem.empty() ? kMixShare : with_singers ? kVocalShare : kStemShare;
  auto* const header = new LaneHeader(stems, stem, actions_.original);
  auto* const lane = new LaneView(timeline_, source);
  rows_.push_back({.header = header, .lane = lane, .leaves = stems.leaves_under(stem), .share = share});
  QBoxLayout* const lines = column({row({header, lane}, 0)}, 0);
  if (with_singers) {
    auto* const singer_header = new SingerHeader(*singer_menu_);
    auto* const singer_lane = new SingerLane(timeline_, *singer_menu_);
    lines->insertLayout(0, row({singer_header, singer_lane}, 0));
    rows_.back().above = tab_stops(*singer_header) << singer_lane;
    connect(singer_lane, &SingerLane::focused, this, [this, index] { set_current(index); });
  }
  QWidget* const panel = make_panel(nullptr, lines);
  rows_.back().panel = panel;
  row_layout_->addWidget(panel, share);
  panel->show();  // now, not with the next layout, so that the lane can take the focus
  if (heights_.contains(to_qt(stem))) set_height(index, heights_[to_qt(stem)]);
  connect(header, &LaneHeader::folded, this, [this, index](bool folded) { fold(index, folded); });
  connect(header, &LaneHeader::split_clicked, this,
          [this, stem](QPoint at) { emit split_clicked(stem, at); });
  connect(header, &LaneHeader::strip_changed, this,
          [this, stem](const Strip& strip, bool gesture) { emit strip_changed(stem, strip, gesture); });
  connect(header, &LaneHeader::gesture_ended, this, &EditorView::gesture_ended);
  connect(header, &LaneHeader::dragged_out, this,
          [this, stem](bool held) { emit dragged_out({stem, {0, timeline_.frames()}}, held); });
  connect(header, &LaneHeader::spectral_toggled, this, [this, lane, index](bool spectral) {
    lane->set_spectral(spectral);
    set_height(index, std::nullopt);
    aim_pictures();
  });
  connect(header, &LaneHeader::edge_dragged, this, [this, index](int pixels) { drag_edge(index, pixels); });
  connect(header, &LaneHeader::edge_double_clicked, actions_.even_heights, &QAction::trigger);
  connect(lane, &LaneView::repair_clicked, repairs_, &RepairList::pick);
  connect(&timeline_, &Timeline::selection_changed, lane, [this, stem, index] {
    if (timeline_.selection() && timeline_.selection()->stem == stem) set_current(index);
  });
  connect(lane, &LaneView::focused, this, [this, index] { set_current(index); });
  connect(lane, &LaneView::neighbour_requested, this,
          [this, index](int step) { focus_neighbour(index, step); });
  connect(lane, &LaneView::selection_dragged_out, this,
          [this] { emit dragged_out(*timeline_.selection(), true); });
  connect(lane, &LaneView::menu_requested, this, [this, stem](QPoint position) {
    QMenu menu(this);
    actions_.add_selection_commands(menu);
    menu.addSeparator();
    menu.addActions({actions_.select_all, actions_.zoom_selection, actions_.spectrogram});
    emit menu_opening(&menu, stem);
    menu.exec(position);
  });
}

void EditorView::fold(int index, bool folded) {
  rows_[index].folded = folded;
  for (const Row& each : rows_) {
    const std::vector<const Stem*> path = timeline_.stems().path_to(each.lane->source().stem);
    const auto hides_it = [&](const Row& parent) {
      const Stem* const stem = timeline_.stems().find(parent.lane->source().stem);
      return parent.folded && &parent != &each && std::ranges::count(path, stem) > 0;
    };
    each.panel->setVisible(std::ranges::none_of(rows_, hides_it));
  }
  if (rows_[current_].panel->isHidden()) rows_[index].lane->setFocus();
}

void EditorView::focus_neighbour(int index, int step) {
  for (index += step; index >= 0 && index < std::ssize(rows_); index += step) {
    if (!rows_[index].panel->isHidden()) return rows_[index].lane->setFocus();
  }
}

void EditorView::set_split_hint(const std::string& stem, const QString& hint) {
  for (const Row& each : rows_) {
    if (each.lane->source().stem == stem) each.header->set_split_hint(hint);
  }
}

std::string EditorView::current_stem() const {
  return rows_.empty() ? std::string() : rows_[current_].lane->source().stem;
}

void EditorView::set_current(int index) {
  if (index >= std::ssize(rows_)) return;
  current_ = index;
  for (int other = 0; other < std::ssize(rows_); ++other) rows_[other].header->set_current(other == index);
  setFocusProxy(rows_[index].lane);
}

void EditorView::keyPressEvent(QKeyEvent* event) {
  // Enter in a field comes here once the field has its value. Back in the lane, Space plays again.
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return setFocus();
  event->ignore();
}

void EditorView::aim_pictures() {
  std::map<LanePictures*, std::vector<int>> spectral_lanes;
  for (const Row& each : rows_) {
    std::vector<int>& lanes = spectral_lanes[each.lane->source().pictures.get()];
    if (each.lane->is_spectral()) lanes.push_back(each.lane->source().index);
  }
  for (auto& [pictures, lanes] : spectral_lanes)
    pictures->look_at(rows_.front().lane->device_view(), std::move(lanes));
}

void EditorView::show_arrangement(const Arrangement& arrangement, bool original) {
  for (const Row& each : rows_) {
    const std::string& stem = each.lane->source().stem;
    const bool heard = stem.empty() || (!original && arrangement.is_heard(stem, timeline_.stems()));
    each.header->set_strip(arrangement.strip(stem), heard);
    each.lane->set_heard(heard);
    each.lane->set_edits(arrangement.edits);
  }
  repairs_->set_edits(arrangement.edits);
  const auto preset = std::ranges::find(presets_, arrangement.strips, &MixPreset::strips);
  preset_box_->setCurrentIndex(preset == presets_.end() ? -1 : static_cast<int>(preset - presets_.begin()));
  singer_menu_->set_singers(arrangement.singers);
  transport_->set_stretch(arrangement.speed, arrangement.semitones);
}

void EditorView::show_playback(bool playing, float master_peak, std::span<const float> stem_peaks,
                               double seconds) {
  transport_->set_playing(playing);
  for (const Row& each : rows_) {
    float loudest = each.leaves.empty() ? master_peak : 0;
    for (const int leaf : each.leaves) loudest = std::max(loudest, stem_peaks[leaf]);
    each.header->meter()->show_peak(loudest, seconds);
  }
}

void EditorView::poll_pictures() {
  overview_->poll();
  for (const Row& each : rows_) each.lane->poll();
}

}  // namespace unbraid
