#include "app/desktop/window/transport.h"

#include "ui/notice_area.h"

namespace unbraid {

Transport::Transport(Services& services, Session& session, NoticeArea& notices)
    : services_(services), session_(session), notices_(notices) {
  connect(&session, &Session::song_changed, this, &Transport::begin_song);
  connect(&session, &Session::changed, this, &Transport::send_programme);
  connect(&watch_timer_, &QTimer::timeout, this, &Transport::watch);
  watch_timer_.start(std::chrono::milliseconds(100));
}

void Transport::begin_song() {
  auditioned_.reset();
  original_ = false;
  dropouts_excused_ = player_.dropouts();
  dropouts_reported_ = false;
  notices_.withdraw("dropouts");
  if (std::exchange(early_, std::nullopt)) {
    emit early_listening_changed();
  } else {
    player_.pause();
    player_.seek(0);
  }
  if (session_.song()) open_device();
}

void Transport::listen_early(Programme programme, Frame start) {
  if (!early_) {
    pause();
    const Frame session_position = player_.position();
    early_ = {programme.mix->shape().rate, session_position};
    open_device();
    player_.seek(start);
  }
  player_.set_programme(std::move(programme));
  emit early_listening_changed();
}

void Transport::stop_listening_early() {
  const std::optional<EarlyListening> ended = std::exchange(early_, std::nullopt);
  if (!ended) return;
  player_.pause();
  player_.seek(ended->session_position);
  send_programme();
  emit early_listening_changed();
}

void Transport::open_device() {
  const int rate = early_ ? early_->rate : session_.song()->shape().rate;
  if (output_ && rate == opened_for_rate_) return;
  output_.reset();
  opened_for_rate_ = rate;
  try {
    output_.emplace(services_.preferences.audio_device.toStdString(), rate,
                    [this](std::span<float> left, std::span<float> right) { player_.fill(left, right); });
    player_.set_device_rate(output_->rate());
    notices_.withdraw("audio");
  } catch (const Error& error) {
    explain_silence(error.what());
  }
}

void Transport::reopen_device() {
  output_.reset();
  if (session_.song() || early_) open_device();
}

void Transport::explain_silence(const QString& cause) {
  player_.set_device_rate(0);
  notices_.post("audio", {Notice::Kind::warning,
                          tr("There is no sound: %1. You can still edit and export.").arg(cause),
                          {{tr("Choose a device…"), [this] { emit preferences_requested(); }}}});
}

void Transport::send_programme() {
  if (early_) return;
  if (!session_.song()) return player_.set_programme({});
  Programme programme{session_.song()->decoded.audio, session_.track(), session_.arrangement(),
                      session_.looping() ? session_.loop() : std::nullopt, original_};
  if (!programme.arrangement.grid) programme.arrangement.grid = found_grid_;
  programme.trainer = trainer_;
  if (auditioned_) {
    programme.arrangement = isolate(programme.arrangement, *auditioned_, session_.track()->layout());
    if (session_.track()->layout().is_all(auditioned_->stem, Role::vocals))
      programme.arrangement.singers = {};
    programme.arrangement.click = {};
    programme.original = false;
    programme.loop.reset();
    programme.until = auditioned_->range.end;
  }
  if (float& master_db = programme.arrangement.master_db; master_db > kMinGainDb)
    master_db = std::clamp(master_db + trim_db_, kMinGainDb, kMaxGainDb);
  player_.set_programme(std::move(programme));
}

void Transport::end_audition() {
  if (std::exchange(auditioned_, std::nullopt)) send_programme();
}

void Transport::play() {
  if (early_) {
    player_.play();
    return emit early_listening_changed();
  }
  if (!session_.song()) return;
  open_device();  // one may have been plugged in since
  end_audition();
  const Frame position = player_.position();
  if (session_.looping() && !session_.loop()->contains(position)) {
    seek(session_.loop()->start);
  } else if (position >= session_.song()->shape().frames) {
    seek(0);
  }
  player_.play();
}

void Transport::pause() {
  player_.pause();
  end_audition();
  if (early_) emit early_listening_changed();
}

void Transport::seek(Frame position) {
  if (!session_.song() || early_) return;
  if (auditioned_) pause();
  session_.track()->seek(position);
  player_.seek(position);
}

void Transport::audition(const Selection& selection) {
  open_device();
  player_.pause();
  seek(selection.range.start);
  auditioned_ = selection;
  send_programme();
  player_.play();
}

void Transport::set_original(bool original) {
  original_ = original;
  send_programme();
}

void Transport::set_found_grid(BeatGrid grid) {
  found_grid_ = std::move(grid);
  send_programme();
}

void Transport::set_trainer(std::optional<Trainer> trainer) {
  trainer_ = trainer;
  send_programme();
}

void Transport::watch_for_dropouts() {
  // The player answers each by rendering further ahead, which usually ends them.
  constexpr int kTolerated = 2;
  if (dropouts_reported_ || player_.dropouts() - dropouts_excused_ <= kTolerated) return;
  dropouts_reported_ = true;
  notices_.post(
      "dropouts",
      {Notice::Kind::warning,
       session_.arrangement().is_stretched()
           ? tr("The sound is dropping out, because the computer is too busy to change the speed or the key "
                "in time. Close other programs, or export the mix and play that.")
           : tr("The sound is dropping out, because the computer is too busy. Try closing other programs.")});
}

void Transport::set_trim_db(float db) {
  trim_db_ = db;
  send_programme();
}

void Transport::watch() {
  watch_for_dropouts();
  if (auditioned_ && !player_.playing()) seek(auditioned_->range.start);
  if (const auto failure = player_.take_failure())
    notices_.post("audio", {Notice::Kind::error, tr("Playback stopped: %1.").arg(failure->c_str())});
  if (output_ && !output_->is_running()) {
    output_.reset();
    explain_silence(tr("the audio device has stopped"));
  }
}

}  // namespace unbraid
