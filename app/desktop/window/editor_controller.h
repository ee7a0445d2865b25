#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "app/desktop/window/transport.h"
#include "dsp/view/lane_pictures.h"

namespace unbraid {

class EditorView;
class HeaderBar;

/// Turns what is done in the editor into changes to the session, and keeps the editor showing the session,
/// the playhead and the stems as they arrive.
class EditorController final : public QObject {
  Q_OBJECT

 public:
  EditorController(Session& session, Transport& transport, EditorView& view, HeaderBar& header,
                   NoticeArea& notices);

 private:
  void connect_transport();
  void connect_changes();
  void apply(const Edit& edit);

  void show_song();
  void show_track();
  void show_arrangement();
  void show_playback();
  void show_progress();

  Session& session_;
  Transport& transport_;
  EditorView& view_;
  HeaderBar& header_;
  NoticeArea& notices_;

  std::shared_ptr<LanePictures> mix_pictures_;
  std::shared_ptr<LanePictures> stem_pictures_;
  // What the pictures of the stems show.
  StemLayout drawn_stems_;
  Arrangement drawn_;  // its edits and singers
  std::vector<Quality> drawn_qualities_;

  bool failure_shown_ = false;
  QElapsedTimer since_frame_;
  QTimer frame_timer_;
  QTimer progress_timer_;
};

}  // namespace unbraid
