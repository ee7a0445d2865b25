#include "app/desktop/window/library_controller.h"

#include <QFileDialog>
#include <QPixmapCache>
#include <QScrollBar>

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/library_rows.h"
#include "dsp/os/cpu.h"
#include "dsp/os/file_status.h"
#include "ui/controls.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {

LibraryController::LibraryController(Services& services, Session& session, Transport& transport,
                                     Documents& documents, SongMemory& memory, NoticeArea& notices,
                                     std::function<bool()> batch_runs, QWidget* window)
    : services_(services),
      library_(services.library()),
      documents_(documents),
      memory_(memory),
      notices_(notices),
      window_(window),
      player_(services, session, transport, documents, memory, notices),
      exporter_(services, notices, window),
      work_(services, session, memory,
            [this, batch_runs = std::move(batch_runs)] {
              if (exporter_.is_busy()) return LibraryWork::Leave::nothing;
              return batch_runs() ? LibraryWork::Leave::sets_only : LibraryWork::Leave::everything;
            }),
      sets_(
          services, memory, work_, player_, exporter_, [this](const auto& change) { attempt(change); },
          window),
      browser_(new SongBrowser([this](SongId song) { return row_of(song); })),
      page_(make_panel(nullptr, row({browser_, sets_.panel()}, 0))),
      usual_model_(services.preferred_model()) {
  page_->setFocusProxy(browser_);
  connect_browser();
  connect(&player_, &SetPlayer::moved, this, &LibraryController::refresh);
  connect(&work_, &LibraryWork::entry_prepared, this, &LibraryController::plan_set);
  connect(&work_, &LibraryWork::changed, this, [this] {
    browser_->show_activity(work_.activity(), work_.is_paused());
    if (page_->isVisible()) sets_.show_entries();
  });
  connect(&timer_, &QTimer::timeout, this, &LibraryController::poll);
  timer_.start(std::chrono::milliseconds(400));
  attempt([this] { player_.offer_to_resume(); });
}

void LibraryController::connect_browser() {
  connect(browser_, &SongBrowser::query_changed, this, &LibraryController::search);
  connect(browser_, &SongBrowser::add_files_requested, this, &LibraryController::browse_files);
  connect(browser_, &SongBrowser::add_folder_requested, this, [this] {
    const QString folder = QFileDialog::getExistingDirectory(window_, tr("Add a Folder"), QDir::homePath());
    if (!folder.isEmpty()) add({to_path(folder)}, Arrival::in_library);
  });
  connect(browser_, &SongBrowser::open_requested, this,
          [this](SongId song) { attempt([&] { open(song); }); });
  connect(browser_, &SongBrowser::set_requested, this,
          [this](const std::vector<SongId>& songs) { sets_.add(songs); });
  connect(browser_, &SongBrowser::batch_requested, this, [this](const std::vector<SongId>& songs) {
    attempt([&] {
      std::vector<std::filesystem::path> files;
      for (const SongId id : songs) {
        if (const auto song = library_.songs.get(id)) files.push_back(song->file);
      }
      emit batch_requested(files);
    });
  });
  connect(browser_, &SongBrowser::reveal_requested, this, [this](SongId id) {
    attempt([&] {
      if (const auto song = library_.songs.get(id)) show_in_folder(song->file);
    });
  });
  connect(browser_, &SongBrowser::remove_requested, this, &LibraryController::remove);
  connect(browser_, &SongBrowser::pause_toggled, &work_, &LibraryWork::toggle_pause);
}

bool LibraryController::is_over_set(QPoint on_screen) const {
  const QWidget& panel = *sets_.panel();
  return panel.isVisible() && panel.rect().contains(panel.mapFromGlobal(on_screen));
}

void LibraryController::attempt(const std::function<void()>& change) {
  try {
    if (change) change();
    shown_revision_ = library_.file.revision();
    memory_.follow_library();
    player_.refresh();
    if (page_->isVisible()) show_songs();
    sets_.refresh(usual_model_);
  } catch (const Error& error) {
    if (library_.file.trouble() == shown_trouble_)
      notices_.post("library", {Notice::Kind::error, sentence(error.what())});
  }
  show_trouble();
}

void LibraryController::refresh() {
  attempt({});
}

void LibraryController::poll() {
  try {
    if (library_.file.revision() != shown_revision_) refresh();
  } catch (const Error&) {
    shown_revision_.reset();  // the next command reports it
  }
  show_trouble();
}

void LibraryController::refresh_model() {
  usual_model_ = services_.preferred_model();
  refresh();
}

void LibraryController::enter() {
  refresh();
  checking_files_.request_stop();
  checking_files_ = tasks_.start([this, cache = services_.cache()](const std::stop_token& stop) {
    refresh_library(library_, cache, stop);
    return [this] { poll(); };
  });
}

/// The list of songs, which may be long, is left to the next poll.
void LibraryController::plan_set() {
  try {
    player_.refresh();
    sets_.refresh(usual_model_);
  } catch (const Error&) {
    refresh();  // which reports it
  }
}

/// Nothing in the library has changed, so the set list need not be planned again.
void LibraryController::search() {
  try {
    show_songs();
  } catch (const Error&) {
    refresh();  // which reports it
  }
  browser_->list().verticalScrollBar()->setValue(0);
  timer_.start();  // the songs are fresh, and the next key should not wait behind a poll
}

void LibraryController::show_songs() {
  static_assert(static_cast<int>(SongQuery::Order::stems) == SongBrowser::stems, "they have one order");
  rows_.clear();
  browser_->show_songs(library_.songs.find({.words = browser_->search_text().toStdString(),
                                            .order = static_cast<SongQuery::Order>(browser_->sort_column()),
                                            .descending = browser_->sorts_descending(),
                                            .usual_model = usual_model_}),
                       library_.songs.count());
}

SongRow LibraryController::row_of(SongId id) {
  if (const SongRow* const known = rows_.object(id)) return *known;
  SongRow shown;
  try {
    const LibrarySong song = library_.songs.get(id).value_or(LibrarySong{});
    shown = song_row(song, usual_model_);
    shown.is_open = memory_.song() == id;
    const QString cover = to_qt(song.cover);
    if (!cover.isEmpty() && !QPixmapCache::find(cover, &shown.cover)) {
      shown.cover.loadFromData(QByteArray::fromStdString(library_.songs.thumbnail(song.cover)), "JPEG");
      QPixmapCache::insert(cover, shown.cover);
    }
  } catch (const Error& error) {
    shown.title = error.what();
  }
  rows_.insert(id, new SongRow(shown));
  return shown;
}

void LibraryController::show_trouble() {
  const std::optional<LibraryTrouble> trouble = library_.file.trouble();
  if (trouble == shown_trouble_) return;
  shown_trouble_ = trouble;
  if (!trouble) return notices_.withdraw("library trouble");
  Notice notice{
      Notice::Kind::error,
      tr("The library cannot be used, and has been left as it is: %1. Songs and set lists will not be "
         "remembered meanwhile.")
          .arg(to_qt(trouble->message))};
  if (trouble->kind != LibraryTrouble::Kind::newer) {
    const bool damaged = trouble->kind == LibraryTrouble::Kind::damaged;
    notice.choices.push_back(
        {damaged ? tr("Start a new library") : tr("Try again"), [this] { start_anew(); }});
  }
  notices_.post("library trouble", notice);
}

void LibraryController::start_anew() {
  shown_trouble_.reset();  // the notice has closed, and comes back if this does not help
  if (!documents_.close()) return show_trouble();
  work_.reset();
  attempt([this] {
    if (const auto aside = library_.file.start_anew()) {
      notices_.post("library", {Notice::Kind::info,
                                tr("The damaged library has been kept as %1.").arg(short_path_text(*aside))});
    }
  });
}

void LibraryController::browse_files() {
  std::vector<std::filesystem::path> paths;
  for (const QString& file :
       QFileDialog::getOpenFileNames(window_, tr("Add Songs"), QDir::homePath(), media_filter(false), nullptr,
                                     QFileDialog::HideNameFilterDetails))
    paths.push_back(to_path(file));
  add(std::move(paths), Arrival::in_library);
}

void LibraryController::add(std::vector<std::filesystem::path> paths, Arrival arrival) {
  std::erase_if(paths, is_project_file);  // each is found beside its song
  if (paths.empty()) return;
  const QString topic = "intake " + QString::number(++intakes_);
  const auto work = [this, topic, arrival,
                     paths = std::move(paths)](const std::stop_token& stop) -> Tasks::Sequel {
    lower_thread_priority();
    const Intake intake = add_to_library(library_, paths, stop, [&](double fraction) {
      tasks_.post(stop, [this, topic, fraction] { notices_.set_progress(topic, fraction); });
    });
    return [this, topic, arrival, intake] {
      notices_.withdraw(topic);
      report_intake(intake, arrival);
    };
  };
  const std::stop_source running = tasks_.start(work, [this, topic](const QString& message) {
    notices_.post(
        topic, {Notice::Kind::error, tr("Not all of the songs were added to the library: %1.").arg(message)});
  });
  if (arrival == Arrival::quietly) return;
  const Notice::Choice stop{tr("Stop"), [stopper = running]() mutable { stopper.request_stop(); }};
  notices_.post(topic, {Notice::Kind::info, tr("Adding songs to the library"), {stop}, true});
}

void LibraryController::report_intake(const Intake& intake, Arrival arrival) {
  refresh();
  if (arrival == Arrival::quietly) return;
  if (arrival == Arrival::in_set) sets_.add(intake.songs);
  browser_->list().select(intake.songs);
  browser_->list().scrollTo(browser_->list().currentIndex());
  if (intake.refusals.empty()) return;
  const QString first = to_qt(intake.refusals.front());
  notices_.post(
      "library",
      {Notice::Kind::warning,
       intake.refusals.size() == 1
           ? tr("One file was not added: %1.").arg(first)
           : tr("%L1 files were not added. The first: %2.").arg(intake.refusals.size()).arg(first)});
}

void LibraryController::open(SongId id) {
  const std::optional<LibrarySong> song = library_.songs.get(id);
  if (!song || !player_.may_interrupt(tr("Leave the set, and open %1?").arg(to_qt(song->title)), tr("Open")))
    return;
  if (file_id(song->file)) return documents_.open_track(song->file, song->audio_track);
  library_.songs.note_missing(std::vector{id});
  if (ask(window_, tr("Where is %1?").arg(path_text(song->file.filename())),
          tr("It is no longer in %1. If a whole folder has moved, drop that on the Library, and its songs "
             "are "
             "recognised.")
              .arg(short_path_text(song->file.parent_path())),
          {tr("Cancel"), tr("Locate…")}) == 0)
    return;
  const QString file =
      QFileDialog::getOpenFileName(window_, tr("Locate the song"), path_text(nearest_existing(song->file)),
                                   media_filter(false), nullptr, QFileDialog::HideNameFilterDetails);
  if (!file.isEmpty()) documents_.open_track(to_path(file), song->audio_track);
}

void LibraryController::remove(const std::vector<SongId>& songs) {
  const QString question = songs.size() == 1
                               ? tr("Remove %1 from the library?").arg(row_of(songs.front()).title)
                               : tr("Remove %L1 songs from the library?").arg(songs.size());
  if (ask(window_, question,
          tr("The mix, loops, repairs and places in set lists are forgotten. No file is deleted."),
          {tr("Cancel"), tr("Remove")}) == 0)
    return;
  const bool removes_open_song = memory_.song() && std::ranges::count(songs, *memory_.song()) > 0;
  if (removes_open_song && !documents_.close()) return;
  work_.reset();
  attempt([&] { library_.songs.remove(songs); });
}

}  // namespace unbraid
