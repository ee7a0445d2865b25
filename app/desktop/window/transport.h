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

 private:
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
