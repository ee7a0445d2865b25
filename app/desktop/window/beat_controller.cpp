#include "app/desktop/window/beat_controller.h"

#include <QLocale>
#include <cmath>

#include "app/desktop/window/dialogs.h"
#include "app/engine/analysis/analyse.h"
#include "dsp/music/bars.h"
#include "dsp/music/corrections.h"
#include "dsp/os/cpu.h"
#include "ui/beat_bar.h"
#include "ui/editor_view.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"
#include "ui/transport_bar.h"

namespace unbraid {
namespace {

QString sureness_text(double confidence, bool corrected) {
  return corrected ? BeatController::tr("as you corrected it")
                   : BeatController::tr("%1% sure").arg(qRound(confidence * 100));
}

QString bpm_text(double bpm) {
  return QLocale().toString(std::round(bpm * 100) / 100);
}

}  // namespace

BeatController::BeatController(Services& services, Session& session, Transport& transport, EditorView& view,
                               NoticeArea& notices)
    : services_(services),
      session_(session),
      transport_(transport),
      view_(view),
      bar_(view.beat_bar()),
      notices_(notices) {
  connect_controls();
  connect_corrections();
  connect(&session, &Session::song_changed, this, &BeatController::take_song);
  connect(&session, &Session::track_changed, this, &BeatController::analyse);
  connect(&session, &Session::changed, this, &BeatController::show_music);
  speed_timer_.setInterval(std::chrono::milliseconds(100));
  connect(&speed_timer_, &QTimer::timeout, this, [this] { bar_.show_speed(transport_.player().speed()); });
  show_music();
}

void BeatController::connect_controls() {
  const BeatMenu& menu = bar_.menu();
  connect(&bar_, &BeatBar::speed_chosen, this, [this](double speed) {
    session_.change(
        tr("Speed"), [&](Arrangement& next) { next.speed = std::clamp(speed, kMinSpeed, kMaxSpeed); }, true);
  });
  connect(&bar_, &BeatBar::semitones_chosen, this, [this](double semitones) {
    session_.change(tr("Key"), [&](Arrangement& next) { next.semitones = semitones; }, true);
  });
  connect(menu.click, &QAction::triggered, this,
          [this](bool on) { session_.change(tr("Click"), [&](Arrangement& next) { next.click.on = on; }); });
  connect(&bar_, &BeatBar::click_gain_changed, this, [this](float db) {
    session_.change(tr("Click Volume"), [&](Arrangement& next) { next.click.gain_db = db; }, true);
  });
  connect(&bar_, &BeatBar::count_in_chosen, this, [this](int bars) {
    session_.change(tr("Count-in"), [&](Arrangement& next) { next.click.count_in_bars = bars; });
  });
  connect(&bar_, &BeatBar::master_changed, this, [this](float db) {
    session_.change(tr("Master Volume"), [&](Arrangement& next) { next.master_db = db; }, true);
  });
  connect(&bar_, &BeatBar::gesture_ended, &session_, &Session::end_gesture);
  connect(menu.trainer, &QAction::triggered, this, &BeatController::switch_trainer);
  connect(&bar_, &BeatBar::trainer_changed, this, &BeatController::send_trainer);
  connect(menu.chords, &QAction::triggered, this, &BeatController::show_music);
}

void BeatController::connect_corrections() {
  const BeatMenu& menu = bar_.menu();
  connect(menu.halve, &QAction::triggered, this,
          [this] { correct(tr("Half Tempo"), with_half_tempo(grid())); });
  connect(menu.twice, &QAction::triggered, this,
          [this] { correct(tr("Double Tempo"), with_double_tempo(grid())); });
  connect(menu.tap, &QAction::triggered, this, &BeatController::tap);
  connect(menu.type_tempo, &QAction::triggered, this, &BeatController::type_tempo);
  connect(menu.bar_line_here, &QAction::triggered, this,
          [this] { correct(tr("Bar Line"), with_bar_line_at(grid(), playhead_seconds(), grid().meter)); });
  connect(menu.beat_here, &QAction::triggered, this, [this] {
    const double nearest = grid().time_of(std::round(grid().beat_at(playhead_seconds())));
    correct(tr("Move Beats"), shifted_by(grid(), playhead_seconds() - nearest));
  });
  connect(&menu, &BeatMenu::meter_chosen, this, [this](int meter) {
    correct(tr("Beats in a Bar"), with_bar_line_at(grid(), grid().time_of(first_beat_of(grid(), 1)), meter));
  });
  connect(&menu, &BeatMenu::key_chosen, this, [this](Key key) {
    session_.change(tr("The Song's Key"), [&](Arrangement& next) { next.key = key; });
  });
  connect(menu.forget, &QAction::triggered, this, [this] {
    session_.change(tr("Forget the Corrections"), [](Arrangement& next) {
      next.grid.reset();
      next.key.reset();
    });
  });
}

void BeatController::take_song() {
  notices_.withdraw("beats");
  taps_.clear();
  bar_.menu().trainer->setChecked(false);
  send_trainer();
  const std::shared_ptr<const Song> song = session_.song();
  take_analysis(song ? cached_analysis(song->profile) : Analysis{});
}

/// It listens to the track's own stems, so it starts again if another track replaces that one.
void BeatController::analyse() {
  analysing_.request_stop();
  if (!listening_) return;
  const auto work = [this, song = session_.song(),
                     track = session_.track()](const std::stop_token& stop) -> Tasks::Sequel {
    lower_thread_priority();
    const std::unique_ptr<AudioSource> stems = track->follow(services_.store.load(kBuiltinModel), stop);
    const Analyser analyser{.workers = {&services_.pool, Priority::open_song, stop}, .stems = stems.get()};
    const Analysis analysis = analyse_song(*song->decoded.audio, song->profile, analyser);
    return [this, analysis] { take_analysis(analysis); };
  };
  analysing_ = tasks_.start(work, [this](const QString& message) {
    take_analysis(Analysis{});
    const auto try_again = [this] {
      take_song();
      analyse();
    };
    notices_.post("beats", {Notice::Kind::warning,
                            tr("The beats and the key were not found: %1.").arg(message),
                            {{tr("Try again"), try_again}}});
  });
}

void BeatController::take_analysis(std::optional<Analysis> analysis) {
  listening_ = !analysis;
  found_ = std::move(analysis).value_or(Analysis{});
  transport_.set_found_grid(found_.grid);
  show_music();
}

const BeatGrid& BeatController::grid() const {
  const std::optional<BeatGrid>& corrected = session_.arrangement().grid;
  return corrected ? *corrected : found_.grid;
}

std::optional<Key> BeatController::key() const {
  return session_.arrangement().key ? session_.arrangement().key : found_.key;
}

double BeatController::playhead_seconds() const {
  return view_.timeline().seconds_of(transport_.position());
}

void BeatController::show_music() {
  const Arrangement& arrangement = session_.arrangement();
  BeatBar::Music music{.listening = listening_, .key = key()};
  if (!grid().empty()) {
    music.bpm = grid().bpm;
    music.tempo_remark =
        (grid().steady ? tr("The song is at a steady %1 BPM (%2).") : tr("The song is at about %1 BPM (%2)."))
            .arg(bpm_text(grid().bpm), sureness_text(found_.tempo_confidence, arrangement.grid.has_value()));
  }
  if (music.key) {
    music.key_remark =
        tr("The song is in %1 (%2).")
            .arg(to_qt(music.key->name()), sureness_text(found_.key_confidence, arrangement.key.has_value()));
    if (found_.tuning_cents)
      music.key_remark +=
          ' ' + tr("Its tuning is %1 cents from A = 440 Hz.").arg(qRound(*found_.tuning_cents));
  }
  bar_.show_music(music, arrangement);
  bar_.show_speed(transport_.player().speed());
  bar_.setEnabled(session_.song() != nullptr);
  bar_.menu().menuAction()->setEnabled(session_.song() != nullptr);
  bar_.menu().show_music(grid(), music.key, arrangement.grid || arrangement.key);
  view_.timeline().set_grid(grid());

  const int shift = qRound(arrangement.semitones);
  std::vector<ChordSpan> chords = bar_.menu().chords->isChecked() ? found_.chords : std::vector<ChordSpan>();
  for (ChordSpan& span : chords) span.chord = span.chord.transposed(shift);
  view_.set_chords(std::move(chords), music.key ? std::optional(music.key->transposed(shift)) : std::nullopt);
}

void BeatController::correct(const QString& name, BeatGrid corrected, bool gesture) {
  if (corrected == grid()) return;
  session_.change(name, [&](Arrangement& next) { next.grid = std::move(corrected); }, gesture);
}

/// While the song plays, a tap is where the playhead is. In silence the first is, and the rest go by the
/// clock.
void BeatController::tap() {
  constexpr double kLongestPauseSeconds = 3;
  if (!session_.song()) return;
  const double pause = taps_.empty() ? INFINITY : static_cast<double>(since_tap_.nsecsElapsed()) / 1e9;
  since_tap_.start();
  const bool playing = transport_.player().playing();
  if (pause > kLongestPauseSeconds || (playing && playhead_seconds() <= taps_.back())) {
    taps_ = {playhead_seconds()};
    before_taps_ = grid();
    session_.end_gesture();
  } else {
    taps_.push_back(playing ? playhead_seconds() : taps_.back() + pause * session_.arrangement().speed);
  }
  const std::optional<BeatGrid> tapped =
      grid_from_taps(taps_, before_taps_, session_.song()->shape().seconds());
  if (!tapped)
    return notices_.post(
        "beats", {Notice::Kind::success, tr("Keep tapping P on each beat. The first tap starts a bar.")});
  notices_.withdraw("beats");
  correct(tr("Tapped Tempo"), *tapped, true);
}

void BeatController::type_tempo() {
  const QString text = ask_for_text(view_.window(), tr("Type the Tempo"), tr("The song's own tempo, in BPM"),
                                    grid().empty() ? QString() : bpm_text(grid().bpm));
  if (text.isEmpty() || !session_.song()) return;
  const double bpm = QString(text).replace(',', '.').toDouble();
  if (std::isnan(bpm) || bpm < kSlowestBpm || bpm > kFastestBpm)
    return notices_.post(
        "beats",
        {Notice::Kind::warning, tr("A tempo is a number from %1 to %2.").arg(kSlowestBpm).arg(kFastestBpm)});
  notices_.withdraw("beats");
  const double downbeat = grid().empty() ? playhead_seconds() : grid().time_of(first_beat_of(grid(), 1));
  correct(tr("Tempo"), BeatGrid::regular(bpm, downbeat, grid().meter, session_.song()->shape().seconds()));
}

void BeatController::switch_trainer(bool on) {
  constexpr double kUsualFirstShare = 0.7;  // of the goal
  const double heard = transport_.player().speed();
  if (on && !session_.loop()) {
    bar_.menu().trainer->setChecked(false);
    return notices_.post(
        "beats", {Notice::Kind::success, tr("The trainer needs a loop. Drag along the ruler to set one.")});
  }
  send_trainer();
  // It starts from below its goal, and when it is switched off, the speed that it has reached stays.
  const double first =
      std::max(std::round(bar_.trainer_goal() * kUsualFirstShare * 100), double{kSlowestPercent}) / 100;
  const double speed = on && heard >= bar_.trainer_goal() ? first : std::round(heard * 1e6) / 1e6;
  session_.change(tr("Speed"), [&](Arrangement& next) { next.speed = speed; });
  if (on) session_.set_loop(session_.loop(), true);
}

void BeatController::send_trainer() {
  const bool on = bar_.menu().trainer->isChecked();
  on ? speed_timer_.start() : speed_timer_.stop();
  transport_.set_trainer(on ? std::optional(Trainer{bar_.trainer_step(), bar_.trainer_goal()})
                            : std::nullopt);
}

}  // namespace unbraid
