#include "app/desktop/window/editor_controller.h"

#include <QLocale>

#include "ui/editor_view.h"
#include "ui/header_bar.h"
#include "ui/notice_area.h"
#include "ui/repair_list.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

std::vector<Unfinished> unfinished_ranges(const std::vector<Quality>& blocks) {
  std::vector<Unfinished> ranges;
  for (Index block = 0; block < std::ssize(blocks); ++block) {
    if (blocks[block] == Quality::final) continue;
    if (block == 0 || blocks[block - 1] != blocks[block])
      ranges.push_back({{block * kTrackBlock}, blocks[block] == Quality::preview});
    ranges.back().range.end = (block + 1) * kTrackBlock;
  }
  return ranges;
}

}  // namespace

EditorController::EditorController(Session& session, Transport& transport, EditorView& view,
                                   HeaderBar& header, NoticeArea& notices)
    : session_(session), transport_(transport), view_(view), header_(header), notices_(notices) {
  connect_transport();
  connect_changes();
  connect(&session, &Session::song_changed, this, &EditorController::show_song);
  connect(&session, &Session::track_changed, this, &EditorController::show_track);
  connect(&session, &Session::changed, this, &EditorController::show_arrangement);
  frame_timer_.setTimerType(Qt::PreciseTimer);
  frame_timer_.setInterval(std::chrono::milliseconds(20));
  progress_timer_.setInterval(std::chrono::milliseconds(100));
  connect(&frame_timer_, &QTimer::timeout, this, &EditorController::show_playback);
  connect(&progress_timer_, &QTimer::timeout, this, &EditorController::show_progress);
  since_frame_.start();
}

void EditorController::connect_transport() {
  const EditorActions& actions = view_.commands();
  Timeline& timeline = view_.timeline();
  const auto seek = [this, &timeline](Frame frame) {
    transport_.seek(frame);
    timeline.set_playhead(frame, false);
  };
  const auto set_loop = [this, seek](FrameRange range) {
    if (range.empty()) return;
    session_.set_loop(range, true);
    if (transport_.player().playing() && transport_.position() >= range.end) seek(range.start);
  };
  connect(&timeline, &Timeline::seek_requested, this, seek);
  connect(&timeline, &Timeline::loop_requested, this, set_loop);
  connect(actions.play, &QAction::triggered, this,
          [this] { transport_.player().playing() ? transport_.pause() : transport_.play(); });
  connect(actions.rewind, &QAction::triggered, this, [this, seek, &timeline] {
    seek(session_.looping() ? session_.loop()->start : 0);
    timeline.reveal(timeline.playhead());
  });
  connect(actions.loop, &QAction::triggered, this, [this, set_loop, &timeline](bool on) {
    const FrameRange first = timeline.selection() ? timeline.selection()->range : timeline.view().visible();
    const FrameRange range = session_.loop().value_or(first);
    on ? set_loop(range) : session_.set_loop(range, false);
  });
  connect(actions.loop_selection, &QAction::triggered, this, [seek, set_loop, &timeline] {
    set_loop(timeline.selection()->range);
    seek(timeline.selection()->range.start);
  });
  connect(actions.audition, &QAction::triggered, this,
          [this, &timeline] { transport_.audition(*timeline.selection()); });
  connect(actions.original, &QAction::triggered, this, [this](bool on) {
    transport_.set_original(on);
    show_arrangement();
  });
}

void EditorController::connect_changes() {
  connect(&view_, &EditorView::strip_changed, this,
          [this](const std::string& stem, Strip strip, bool gesture) {
            session_.change(
                tr("Change to %1").arg(stem_label(stem)),
                [&](Arrangement& next) { next.strips[stem] = strip; }, gesture);
          });
  connect(&view_, &EditorView::preset_chosen, this, [this](const Strips& strips) {
    session_.change(tr("Preset"), [&](Arrangement& next) { next.strips = strips; });
  });
  connect(&view_, &EditorView::speed_changed, this, [this](double speed) {
    session_.change(tr("Speed"), [&](Arrangement& next) { next.speed = speed; }, true);
  });
  connect(&view_, &EditorView::semitones_changed, this, [this](double semitones) {
    session_.change(tr("Key"), [&](Arrangement& next) { next.semitones = semitones; }, true);
  });
  connect(&view_, &EditorView::gesture_ended, &session_, &Session::end_gesture);
  connect(&view_, &EditorView::edit_requested, this, &EditorController::apply);
  connect(&view_.repairs(), &RepairList::changed, this,
          [this](const QString& name, const std::vector<Edit>& edits) {
            session_.change(name, [&](Arrangement& next) { next.edits = edits; });
          });
}

void EditorController::apply(const Edit& edit) {
  session_.change(edit_name(edit), [&](Arrangement& next) {
    if (!edit.selection.stem.empty()) return next.edits.push_back(edit);
    for (const Stem& stem : session_.track()->layout().stems()) {
      if (stem.parent.empty()) next.edits.emplace_back(edit).selection.stem = stem.id;
    }
  });
}

void EditorController::show_song() {
  mix_pictures_ = stem_pictures_ = nullptr;
  drawn_stems_ = {};
  const Song* const song = session_.song().get();
  for (QTimer* const timer : {&frame_timer_, &progress_timer_})
    song != nullptr ? timer->start() : timer->stop();
  if (song == nullptr) {
    view_.set_lanes({});
    return;
  }
  const AudioShape shape = song->shape();
  mix_pictures_ = std::make_shared<LanePictures>(shape, 1);
  mix_pictures_->set_source(song->decoded.audio);
  mix_pictures_->refresh({0, shape.frames});
  view_.timeline().reset(shape.rate, shape.frames);
  header_.set_song(path_text(song->file.filename()),
                   (shape.channels == 1 ? tr("%1 kHz mono") : tr("%1 kHz stereo"))
                       .arg(QLocale().toString(shape.rate / 1000.0)));
}

void EditorController::show_track() {
  notices_.withdraw("separation");
  failure_shown_ = false;
  const std::shared_ptr<Track>& track = session_.track();
  if (!track) return;
  if (track->layout() != drawn_stems_) {
    drawn_stems_ = track->layout();
    const auto count = static_cast<int>(drawn_stems_.stems().size());
    AudioShape shape = session_.song()->shape();
    shape.channels *= count;
    stem_pictures_ = std::make_shared<LanePictures>(shape, count);
    std::vector<LaneSource> lanes{{"", mix_pictures_}};
    for (const std::string& stem : drawn_stems_.ids())
      lanes.push_back({stem, stem_pictures_, static_cast<int>(lanes.size()) - 1});
    view_.set_lanes(lanes, drawn_stems_);
  }
  track->seek(transport_.position());
  drawn_ = session_.arrangement();
  drawn_qualities_.assign(track->block_qualities().size(), Quality::missing);
  stem_pictures_->set_source(visible_stems(track, drawn_));
  show_progress();
}

void EditorController::show_arrangement() {
  if (!session_.song()) return;
  const Arrangement& arrangement = session_.arrangement();
  view_.show_arrangement(arrangement, transport_.original());
  view_.timeline().set_loop(session_.loop(), session_.looping());
  view_.commands().loop->setChecked(session_.looping());
  view_.commands().original->setChecked(transport_.original());
  const bool remuted = arrangement.singers != drawn_.singers &&
                       (arrangement.singers.mutes_anyone() || drawn_.singers.mutes_anyone());
  if (arrangement.edits == drawn_.edits && !remuted) return;
  stem_pictures_->set_source(visible_stems(session_.track(), arrangement));
  if (remuted) stem_pictures_->refresh({0, session_.song()->shape().frames});
  for (const FrameRange range : changed_ranges(drawn_.edits, arrangement.edits))
    stem_pictures_->refresh(range);
  drawn_ = arrangement;
}

void EditorController::show_playback() {
  Player& player = transport_.player();
  const Levels levels = player.take_levels();
  view_.timeline().set_playhead(transport_.position(), player.playing());
  view_.show_playback(player.playing(), levels.master, levels.stems,
                      static_cast<double>(since_frame_.restart()) / 1000);
  view_.poll_pictures();
}

void EditorController::show_progress() {
  Track& track = *session_.track();
  const std::vector<Quality> qualities = track.block_qualities();
  for (Index block = 0; block < std::ssize(qualities); ++block) {
    if (qualities[block] != drawn_qualities_[block])
      stem_pictures_->refresh({block * kTrackBlock, (block + 1) * kTrackBlock});
  }
  drawn_qualities_ = qualities;
  view_.timeline().set_unfinished(unfinished_ranges(qualities));

  const auto share_of = [&](Quality quality) {
    return static_cast<double>(std::ranges::count(qualities, quality)) /
           static_cast<double>(qualities.size());
  };
  const std::optional<Error> failure = track.failure();
  const double done = share_of(Quality::final);
  if (done == 1) {
    header_.set_status(tr("Stems ready"), 1, "good");
  } else if (failure) {
    header_.set_status(tr("Separation stopped"), done, "error");
  } else if (share_of(Quality::preview) > 0) {
    header_.set_status(tr("Preview, refining %1%").arg(static_cast<int>(done * 100)), done, "dim");
  } else {
    header_.set_status(tr("Separating %1%").arg(static_cast<int>(done * 100)), done, "dim");
  }
  if (!std::exchange(failure_shown_, failure.has_value()) && failure) {
    notices_.post("separation", {Notice::Kind::error,
                                 tr("Separation stopped: %1.").arg(failure->what()),
                                 {{tr("Try again"), [this] {
                                     failure_shown_ = false;
                                     session_.track()->retry();
                                   }}}});
  }
}

}  // namespace unbraid
