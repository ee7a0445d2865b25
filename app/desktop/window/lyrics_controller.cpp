#include "app/desktop/window/lyrics_controller.h"

#include <QFileDialog>

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/lyrics_dialog.h"
#include "dsp/os/atomic_file.h"
#include "ui/controls.h"
#include "ui/editor_view.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// A line ends when the next one starts, at the latest.
std::vector<Cue> cues_of(const std::vector<LyricLine>& lines, const AudioShape& song) {
  const auto frame_of = [&song](double seconds) {
    return std::llround(std::min(seconds, song.seconds()) * song.rate);
  };
  std::vector<Cue> cues;
  for (const LyricLine& line : lines) {
    const Frame start = frame_of(line.start);
    if (!cues.empty()) cues.back().range.end = std::min(cues.back().range.end, start);
    cues.push_back({{start, frame_of(line.end.value_or(song.seconds()))}, to_qt(line.text)});
  }
  return cues;
}

QString title_for_singer(const Song& song) {
  const QString title = to_qt(song.tags.text("TITLE"));
  const QString artist = to_qt(song.tags.text("ARTIST"));
  if (title.isEmpty()) return path_text(song.file.stem());
  return artist.isEmpty() ? title : QString("%1 – %2").arg(title, artist);
}

}  // namespace

LyricsController::LyricsController(Session& session, Transport& transport, EditorView& view,
                                   NoticeArea& notices)
    : session_(session), transport_(transport), view_(view), notices_(notices) {
  make_commands();
  make_row();
  connect(&session, &Session::song_changed, this, &LyricsController::find_own);
  connect(&session, &Session::changed, this, &LyricsController::show_lines);
  connect(&screen_, &LyricsScreen::closed, this, [this] { show_screen_->setChecked(false); });
  screen_timer_.setTimerType(Qt::PreciseTimer);
  screen_timer_.setInterval(std::chrono::milliseconds(10));
  connect(&screen_timer_, &QTimer::timeout, this, &LyricsController::show_position);
  show_lines();
}

void LyricsController::make_commands() {
  const auto make = [this](const QString& text, const QKeySequence& key, auto act) {
    QAction* const action = make_action(this, text, {key});
    connect(action, &QAction::triggered, this, act);
    view_.commands().all->addAction(action);
    return action;
  };
  edit_ = make(tr("Paste, Edit or &Tap Lyrics…"), Qt::Key_T,
               [this] { edit(lines().empty() ? own_.untimed : lyrics_as_lrc(lines())); });
  load_ = make(tr("L&oad Lyrics…"), {}, [this] { browse(); });
  save_ = make(tr("Save Lyrics as LRC…"), {}, [this] { save(); });
  use_own_ = make(tr("Go Back to the Song's Own Lyrics"), {}, [this] { use({}, tr("Lyrics")); });
  show_screen_ = make_action(this, tr("Lyrics on a &Full Screen"), {Qt::Key_F11});
  show_screen_->setCheckable(true);
  connect(show_screen_, &QAction::toggled, this, &LyricsController::show_screen);
}

void LyricsController::add_commands_to(QMenu& menu) const {
  menu.addActions({show_screen_, edit_, load_, save_, use_own_});
}

void LyricsController::make_row() {
  lane_ = new CueLane(view_.timeline(), tr("Lyrics"),
                      tr("Drop an .lrc or .srt file, or press T to paste the words and tap them into time"),
                      &Theme::warning);
  lane_->allow_dragging();
  QPushButton* const edit_button = make_button(tr("Edit"), "compact");
  edit_button->setAccessibleName(tr("Edit the lyrics"));
  QPushButton* const screen_button = make_tool("full-screen", tr("Lyrics on a full screen (F11)"), "small");
  view_.add_cue_row(make_cue_row(lane_, tr("LYRICS"), {edit_button, screen_button}));
  connect(edit_button, &QPushButton::clicked, edit_, &QAction::trigger);
  connect(screen_button, &QPushButton::clicked, show_screen_, &QAction::trigger);
  connect(lane_, &CueLane::double_clicked, edit_, &QAction::trigger);
  connect(lane_, &CueLane::clicked, this, [this](int index) {
    if (index >= 0) emit view_.timeline().seek_requested(lane_->cues()[index].range.start);
  });
  connect(lane_, &CueLane::menu_requested, this, [this](int /*index*/, Frame /*frame*/, QPoint position) {
    QMenu menu(&view_);
    add_commands_to(menu);
    menu.exec(position);
  });
  connect(lane_, &CueLane::start_dragged, this, [this](int index, Frame start) {
    std::vector<LyricLine> moved = lines();
    moved[index].start = view_.timeline().seconds_of(start);
    use(moved, tr("Move Lyric"), true);
  });
  connect(lane_, &CueLane::drag_ended, &session_, &Session::end_gesture);
}

const std::vector<LyricLine>& LyricsController::lines() const {
  const std::vector<LyricLine>& chosen = session_.arrangement().lyrics;
  return chosen.empty() ? own_.lines : chosen;
}

void LyricsController::report(const QString& message, bool failed) {
  notices_.post("lyrics", {failed ? Notice::Kind::error : Notice::Kind::warning, sentence(message)});
}

void LyricsController::find_own() {
  const Song* const song = session_.song().get();
  own_ = song != nullptr ? find_lyrics(song->file, song->tags) : SongLyrics{};
  shown_.reset();
  notices_.withdraw("lyrics");
  if (own_.notice && session_.arrangement().lyrics.empty()) report(to_qt(*own_.notice), false);
}

void LyricsController::show_lines() {
  save_->setEnabled(!lines().empty());
  use_own_->setEnabled(!session_.arrangement().lyrics.empty());
  if (shown_ == lines()) return;
  shown_ = lines();
  const Song* const song = session_.song().get();
  lane_->set_cues(song != nullptr ? cues_of(lines(), song->shape()) : std::vector<Cue>());
  screen_.set_song(song != nullptr ? title_for_singer(*song) : QString(), lane_->cues(),
                   song != nullptr ? tr("This song has no timed lyrics") : tr("No song is open"));
  show_position();
}

void LyricsController::show_position() {
  if (!session_.song()) return;
  screen_.show_position(transport_.position(), session_.song()->shape().rate * session_.arrangement().speed);
}

void LyricsController::show_screen(bool shown) {
  if (!shown) {
    screen_timer_.stop();
    return screen_.hide();
  }
  screen_.open_beside(*view_.window());
  screen_timer_.start();
}

void LyricsController::use(const std::vector<LyricLine>& chosen, const QString& step, bool gesture) {
  session_.change(step, [&chosen](Arrangement& next) { next.lyrics = chosen; }, gesture);
}

void LyricsController::edit(const std::string& text) {
  LyricsDialog dialog(session_, transport_, to_qt(text), &view_);
  connect(&session_, &Session::song_changed, &dialog, &QDialog::reject);
  if (dialog.exec() != QDialog::Accepted) return;
  notices_.withdraw("lyrics");
  use(dialog.lines(), tr("Lyrics"));
}

void LyricsController::browse() {
  const QString file =
      QFileDialog::getOpenFileName(&view_, tr("Load Lyrics"), path_text(session_.song()->file.parent_path()),
                                   tr("Lyrics (*.lrc *.srt *.txt);;All files (*)"));
  if (!file.isEmpty()) load(to_path(file));
}

void LyricsController::load(const std::filesystem::path& file) {
  if (!session_.song()) return report(tr("Open a song first, and then drop its lyrics"), true);
  try {
    const SongLyrics loaded = read_lyrics_file(file);
    notices_.withdraw("lyrics");
    loaded.lines.empty() ? edit(loaded.untimed) : use(loaded.lines, tr("Lyrics"));
  } catch (const Error& error) {
    report(error.what(), true);
  }
}

void LyricsController::save() {
  const std::string text = lyrics_as_lrc(lines());
  const std::filesystem::path file = ask_where_to_save(
      &view_, tr("Save Lyrics"), std::filesystem::path(session_.song()->file).replace_extension(".lrc"),
      tr("Lyrics (*.lrc)"));
  try {
    if (!file.empty()) write_file_atomically(file, text);
  } catch (const Error& error) {
    report(error.what(), true);
  }
}

}  // namespace unbraid
