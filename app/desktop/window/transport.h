#pragma once

#include <QTimer>

#include "app/desktop/device/audio_output.h"
#include "app/desktop/window/services.h"
#include "app/desktop/window/session.h"
#include "app/engine/playback/player.h"

namespace unbraid {

class NoticeArea;

/// Plays the session through the audio device, and says why if it cannot.
class Transport final : public QObject {
  Q_OBJECT

 public:
  Transport(Services& services, Session& session, NoticeArea& notices);

  Player& player() { return player_; }

  /// In the session's song, even while another is heard early.
  Frame position() const { return early_ ? early_->session_position : player_.position(); }

  /// Holds a file that is still being decoded, ready to play in place of the session's song. When the session
  /// next opens a song, that takes over at the same place, without a break.
  void listen_early(Programme programme, Frame start);
  bool is_listening_early() const { return early_.has_value(); }
  /// Goes back to the session's song, paused.
  void stop_listening_early();

  void play();
  void pause();
  void seek(Frame position);
  /// Plays just the selection, once. Any other command ends that.
  void audition(const Selection& selection);
  void set_original(bool original);
  bool original() const { return original_; }
  /// What the click follows until the user corrects it.
  void set_found_grid(BeatGrid grid);
  void set_trainer(std::optional<Trainer> trainer);

  /// A gain on top of the master volume, which is no part of the song.
  void set_trim_db(float db);
  float trim_db() const { return trim_db_; }

  /// After the preferences have changed.
  void reopen_device();

 signals:
  void preferences_requested();
  /// It has begun or ended, or has been played or paused.
  void early_listening_changed();

 private:
  struct EarlyListening {
    int rate;  // Hz
    Frame session_position;
  };

  void begin_song();
  void open_device();
  void explain_silence(const QString& cause);
  void send_programme();
  void end_audition();
  void watch();
  void watch_for_dropouts();

  Services& services_;
  Session& session_;
  NoticeArea& notices_;
  Player player_;
  std::optional<AudioOutput> output_;  // calls the player, so it goes first
  int opened_for_rate_ = 0;
  std::optional<EarlyListening> early_;
  bool original_ = false;
  float trim_db_ = 0;
  std::optional<Selection> auditioned_;
  BeatGrid found_grid_;
  std::optional<Trainer> trainer_;
  int dropouts_excused_ = 0;  // those from before this song
  bool dropouts_reported_ = false;
  QTimer watch_timer_;
};

}  // namespace unbraid
