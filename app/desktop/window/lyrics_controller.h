#pragma once

#include <QMenu>
#include <QTimer>

#include "app/desktop/window/transport.h"
#include "app/engine/export/song_lyrics.h"
#include "ui/lyrics_screen.h"

namespace unbraid {

class EditorView;

/// The open song's lyrics: where they come from, their lane, and the singer's screen.
class LyricsController final : public QObject {
  Q_OBJECT

 public:
  LyricsController(Session& session, Transport& transport, EditorView& view, NoticeArea& notices);

  void add_commands_to(QMenu& menu) const;
  LyricsScreen& screen() { return screen_; }
  /// Gives the open song the lyrics in `file`. If they have no times, the user is asked to tap them.
  void load(const std::filesystem::path& file);
  /// Those that the user chose, or else the song's own.
  const std::vector<LyricLine>& lines() const;

 private:
  void make_commands();
  void make_row();
  void find_own();
  void show_lines();
  void show_position();
  void show_screen(bool shown);
  void edit(const std::string& text);
  void browse();
  void save();
  void use(const std::vector<LyricLine>& chosen, const QString& step, bool gesture = false);
  void report(const QString& message, bool failed);

  Session& session_;
  Transport& transport_;
  EditorView& view_;
  NoticeArea& notices_;
  SongLyrics own_;
  std::optional<std::vector<LyricLine>> shown_;
  QAction* edit_ = nullptr;
  QAction* load_ = nullptr;
  QAction* save_ = nullptr;
  QAction* use_own_ = nullptr;
  QAction* show_screen_ = nullptr;
  CueLane* lane_ = nullptr;
  LyricsScreen screen_;
  QTimer screen_timer_;
};

}  // namespace unbraid
