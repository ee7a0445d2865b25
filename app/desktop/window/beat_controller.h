#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "app/desktop/window/transport.h"
#include "dsp/music/analysis.h"

namespace unbraid {

class BeatBar;
class EditorView;

/// Has the open song analysed, shows its beats, key and chords as they are heard, and turns the beat bar's
/// commands and corrections into changes to the session.
class BeatController final : public QObject {
  Q_OBJECT

 public:
  BeatController(Services& services, Session& session, Transport& transport, EditorView& view,
                 NoticeArea& notices);

 private:
  void connect_controls();
  void connect_corrections();
  void take_song();
  void analyse();
  void take_analysis(std::optional<Analysis> analysis);
  void show_music();

  /// With the user's corrections.
  const BeatGrid& grid() const;
  std::optional<Key> key() const;
  double playhead_seconds() const;

  void correct(const QString& name, BeatGrid corrected, bool gesture = false);
  void tap();
  void type_tempo();
  void switch_trainer(bool on);
  void send_trainer();

  Services& services_;
  Session& session_;
  Transport& transport_;
  EditorView& view_;
  BeatBar& bar_;
  NoticeArea& notices_;

  Analysis found_;
  bool listening_ = false;
  std::vector<double> taps_;  // in the song's seconds
  BeatGrid before_taps_;
  QElapsedTimer since_tap_;
  QTimer speed_timer_;  // while the trainer is on
  std::stop_source analysing_;
  Tasks tasks_;
};

}  // namespace unbraid
