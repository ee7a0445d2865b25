#include "app/desktop/window/documents.h"

#include <QFileDialog>

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/early_start.h"
#include "app/engine/song/former_timeline.h"
#include "dsp/io/ni_stems.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/cpu.h"
#include "dsp/os/user_folders.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {

namespace fs = std::filesystem;

std::string_view demo_clip();  // resources/demo.ogg

namespace {

constexpr int kRecentFiles = 10;

bool is_there(const fs::path& path) {
  std::error_code code;
  return fs::exists(path, code);
}

/// What is worth asking about. The rest follows from the song, or is a choice that the window remembers.
auto work_in(const Project& project) {
  return std::tie(project.source, project.arrangement, project.loop, project.looping);
}

}  // namespace

Documents::Documents(Services& services, Session& session, Transport& transport, SongMemory& memory,
                     NoticeArea& notices, QWidget* window)
    : services_(services),
      session_(session),
      transport_(transport),
      memory_(memory),
      notices_(notices),
      window_(window) {
  autosave_timer_.setSingleShot(true);
  autosave_timer_.setInterval(std::chrono::seconds(1));
  connect(&autosave_timer_, &QTimer::timeout, this, &Documents::autosave);
  const auto note_change = [this] {
    if (!autosave_timer_.isActive()) autosave_timer_.start();
    emit state_changed();
  };
  connect(&session, &Session::changed, this, note_change);
  connect(&memory, &SongMemory::trust_changed, this, note_change);
  connect(this, &Documents::opening_ended, &transport, &Transport::stop_listening_early);
}

bool Documents::is_modified() const {
  if (project_file_.empty() && memory_.is_remembering()) return false;
  const Project now = session_.project();
  return session_.song() && (work_in(now) != work_in(saved_) || (!project_file_.empty() && now != saved_));
}

QString Documents::name() const {
  if (!session_.song()) return {};
  return path_text((project_file_.empty() ? session_.song()->file : project_file_).filename());
}

void Documents::report(const QString& message) {
  notices_.post("document", {Notice::Kind::error, sentence(message)});
}

bool Documents::confirm_leaving() {
  memory_.keep();
  if (!is_modified()) return true;
  const int answer = ask(window_, tr("Save your changes to %1?").arg(name()),
                         tr("A project keeps the mixer, the loop, the singers and your repairs. The song "
                            "itself is never changed."),
                         {tr("Cancel"), tr("Don't save"), tr("Save")});
  return answer == 1 || (answer == 2 && save());
}

void Documents::browse() {
  const QStringList& recent = services_.preferences.recent;
  const QString file = QFileDialog::getOpenFileName(
      window_, tr("Open"), recent.isEmpty() ? QDir::homePath() : QFileInfo(recent.first()).path(),
      media_filter(true), nullptr, QFileDialog::HideNameFilterDetails);
  if (!file.isEmpty()) open(to_path(file));
}

void Documents::open_demo() {
  // A project of the demo refers to this file, so it is kept with the user's data.
  const fs::path file = data_folder() / "Demo clip.ogg";
  try {
    if (!is_there(file)) write_file_atomically(file, demo_clip());
    open(file);
  } catch (const Error& error) {
    report(error.what());
  }
}

void Documents::open(const fs::path& file) {
  open_track(file, std::nullopt);
}

void Documents::choose_track() {
  const std::shared_ptr<const Song> song = session_.song();
  if (!song) return;
  const SourceFormat& format = song->decoded.format;
  const std::optional<int> track = ask_for_track(window_, format.tracks, format.track);
  if (track && *track != format.track) open_track(song->file, track);
}

void Documents::open_track(const fs::path& file, std::optional<int> audio_track) {
  if (!confirm_leaving()) return;
  try {
    const fs::path whole = fs::absolute(file);
    start(is_project_file(whole)
              ? Request{load_project(whole), whole}
              : Request{{.source = whole, .model = services_.preferred_model(), .audio_track = audio_track},
                        {},
                        true});
  } catch (const std::exception& error) {
    report(error.what());
  }
}

void Documents::open_entry(const LibrarySong& song, EntryId entry) {
  if (!confirm_leaving()) return;
  start({.project = {.source = song.file,
                     .model = services_.preferred_model(),
                     .audio_track = song.audio_track},
         .is_plain_song = true,
         .entry = entry});
}

bool Documents::find_source(Request& request) {
  fs::path& source = request.project.source;
  if (request.is_plain_song || is_there(source)) return true;
  const fs::path folder = request.project_file.parent_path();
  if (!folder.empty() && is_there(folder / source.filename())) {
    source = folder / source.filename();
    return true;
  }
  if (ask(window_, tr("Where is %1?").arg(path_text(source.filename())),
          tr("This project's song is no longer in %1.").arg(short_path_text(source.parent_path())),
          {tr("Cancel"), tr("Locate…")}) == 0) {
    return false;
  }
  source =
      to_path(QFileDialog::getOpenFileName(window_, tr("Locate the song"), path_text(folder),
                                           media_filter(false), nullptr, QFileDialog::HideNameFilterDetails));
  return !source.empty();
}

std::shared_ptr<Track> Documents::make_track(const Song& song, const Model& model, const StemCache& cache,
                                             Frame playhead) {
  return std::make_shared<Track>(
      song.decoded.audio, song.profile, cache,
      TrackOptions{
          model, services_.store.load(kBuiltinModel), {}, &services_.pool, Priority::open_song, playhead});
}

/// On a worker. An entry of a set list is not heard early, since its level is not known yet.
Song Documents::decode(const Request& request, const std::stop_token& stop) {
  const fs::path& file = request.project.source;
  const std::optional<int> audio_track = request.project.audio_track;
  EarlyStart early(request.is_plain_song ? recall_by_name(services_.library(), file, audio_track)
                                         : request.project);
  const auto hand_over = [&](const Programme& programme) {
    tasks_.post(stop, [this, programme, start = early.position(), plays = request.is_plain_song] {
      const bool is_first = !transport_.is_listening_early();
      transport_.listen_early(programme, start);
      if (is_first && plays && services_.preferences.play_on_open) transport_.play();
    });
  };
  int percent = 0;
  DecodeOptions options{.stop = stop, .stream = audio_track};
  options.on_progress = [&](double fraction) {
    if (const std::optional<Programme> programme = early.take_programme()) hand_over(*programme);
    if (std::exchange(percent, qRound(fraction * 100)) == qRound(fraction * 100)) return;
    tasks_.post(stop, [this, name = path_text(file.filename()), fraction] { emit opening(name, fraction); });
  };
  if (!request.entry) options.on_audio = std::bind_front(&EarlyStart::take_audio, &early);
  return open_song(file, options);
}

/// On a worker. A model's first use takes seconds or minutes, which only work that was done with it waits
/// for.
Model Documents::model_to_open_with(Request& request, const std::stop_token& stop) {
  const Project& project = request.project;
  if (!request.is_plain_song || request.entry || !project.model_hash.empty())
    return services_.model(project.model, stop);
  std::optional<Model> tried = services_.model_if_tried(project.model, stop);
  request.awaits_trial = !tried;
  return tried ? std::move(*tried) : services_.model(std::string(kBuiltinModel));
}

void Documents::start(Request request) {
  request.as_saved = request.project;
  if (!find_source(request)) return;
  opening_.request_stop();
  loading_model_.request_stop();
  transport_.stop_listening_early();
  notices_.withdraw("document");
  const QString file_name = path_text(request.project.source.filename());
  opening_entry_ = request.entry.has_value();
  emit opening(file_name, 0);
  opening_ = tasks_.start(
      [this, request, cache = services_.cache()](const std::stop_token& stop) mutable -> Tasks::Sequel {
        const auto song = std::make_shared<const Song>(decode(request, stop));
        request.recollection = recollect(services_.library(), *song, request.project.audio_track,
                                         request.project_file.empty(), request.entry, stop);
        if (request.is_plain_song && request.recollection.met) {
          request.project = request.recollection.project(request.project.model);
          request.as_saved = request.project;
        }
        Model model;
        QString model_failure;
        try {
          model = model_to_open_with(request, stop);
        } catch (const Error& error) {
          model_failure = services_.store.has_file(request.project.model) ||
                                  services_.store.is_installed(request.project.model)
                              ? error.what()
                              : tr("it is not installed");
          model = services_.model(std::string(kBuiltinModel));
        }
        return [this, request, song, track = make_track(*song, model, cache, request.project.position),
                model_failure] { finish(request, song, track, model_failure); };
      },
      [this](const QString& message) {
        report(message);
        emit opening_ended();
      });
}

void Documents::cancel_opening() {
  opening_.request_stop();
  emit opening_ended();
}

/// False if it is other audio, and the user does not want it.
bool Documents::fit_to_song(Project& project, const Song& song, bool is_remembered, QStringList& remarks) {
  const FormerTimeline& former = song.decoded.former;
  const bool differs = !project.source_hash.empty() && project.source_hash != song.profile.hash;
  if (differs && former.differs && project.decoder_revision < kDecoderRevision) {
    move_arrangement(project.arrangement, former);
    if (project.loop) project.loop = moved_range(*project.loop, former);
    if (project.loop && project.loop->empty()) project.loop.reset();
    project.looping = project.looping && project.loop;
    remarks << sentence(kMovedTimelineNotice);
  } else if (differs && is_remembered) {
    remarks << tr(
        "The audio in this file has changed. Check your loops and repairs, or use Start Afresh in the Edit "
        "menu.");
  } else if (differs && ask(window_,
                            tr("%1 is not the audio that this project was made with")
                                .arg(path_text(song.file.filename())),
                            tr("The repairs and the loop may fall in the wrong places."),
                            {tr("Cancel"), tr("Use it anyway")}) == 0) {
    return false;
  }
  project.source_hash = song.profile.hash;
  if (former.differs) project.decoder_revision = kDecoderRevision;
  return true;
}

void Documents::finish(const Request& request, const std::shared_ptr<const Song>& song,
                       const std::shared_ptr<Track>& track, const QString& model_failure) {
  Project project = request.project;
  QStringList remarks;
  if (!fit_to_song(project, *song, request.is_plain_song, remarks)) {
    emit opening_ended();
    return;
  }
  const QString model_name = to_qt(project.model);
  notices_.withdraw("model");
  if (!model_failure.isEmpty()) {
    notices_.post(
        "model",
        {Notice::Kind::warning,
         tr("The model %1 cannot be used: %2. These stems are from builtin.").arg(model_name, model_failure),
         {{tr("Show models"), [this] { emit models_requested(); }}}});
  } else if (request.awaits_trial) {
    notices_.post("model", {Notice::Kind::info, tr("%1 is being tried on this machine, which is done once. "
                                                   "Meanwhile these stems are from the Quick model.")
                                                    .arg(model_name)});
  } else if (std::string before = std::exchange(project.model_hash, track->model().hash);
             !before.empty() && before != project.model_hash) {
    notices_.post(
        "model",
        {Notice::Kind::warning,
         tr("The model %1 has changed since this project was saved, so its stems differ. Check your repairs.")
             .arg(model_name)});
  }
  for (const std::string& notice : song->decoded.notices) remarks << sentence(to_qt(notice));
  if (const auto unknown = unknown_stems_notice(project.arrangement, track->layout()))
    remarks << sentence(to_qt(*unknown));
  Notice notice{Notice::Kind::info, remarks.join(' ')};
  if (song->decoded.format.tracks.size() > 1)
    notice.choices.push_back({tr("Choose a track"), [this] { choose_track(); }});
  if (!remarks.isEmpty()) notices_.post("document", notice);

  project_file_ = request.project_file;
  saved_ = request.recovered ? Project{} : request.as_saved;
  const Frame position = project.position < song->shape().frames ? project.position : 0;
  const bool heard_early = transport_.is_listening_early();
  memory_.let_go();
  session_.open(song, track, std::move(project));
  if (position > 0 && !heard_early) transport_.seek(position);
  memory_.take_on(request.recollection);
  if (request.awaits_trial) use_model(request.project.model);
  if (autosave() && request.recovered) {
    request.recovered->discard();
    notices_.withdraw(request.offer);
  }
  notices_.withdraw("beside");
  if (request.is_plain_song && !request.entry && request.recollection.met)
    mention_project_beside(*request.recollection.met);
  remember(project_file_.empty() ? song->file : project_file_);
  emit opening_ended();
  emit song_replaced();
  if (!request.is_plain_song || request.entry) return;
  if (services_.preferences.play_on_open && !heard_early) transport_.play();
  emit song_opened();
}

void Documents::mention_project_beside(const Acquaintance& met) {
  if (met.project_beside.empty()) return;
  const QString text = met.adopted ? tr("The mix, key, loops and repairs come from %1, beside this song.")
                                   : tr("Beside this song is a later project of it, %1.");
  notices_.post("beside", {Notice::Kind::info,
                           text.arg(path_text(met.project_beside.filename())),
                           {{tr("Open the project"), [this, file = met.project_beside] { open(file); }}}});
}

void Documents::start_afresh() {
  session_.change(tr("Start Afresh"), [](Arrangement& next) { next = {}; });
  session_.set_loop(session_.loop(), false);
}

void Documents::use_model(const std::string& name) {
  loading_model_.request_stop();
  if (!session_.song()) return;
  loading_model_ = tasks_.start(
      [this, name, song = session_.song(),
       cache = services_.cache()](const std::stop_token& stop) -> Tasks::Sequel {
        lower_thread_priority();  // a trial must not hold up the stems that are being heard
        return [this, song, track = make_track(*song, services_.model(name, stop), cache)] {
          notices_.withdraw("model");
          if (session_.song() == song) session_.set_track(track);
        };
      },
      [this](const QString& message) {
        report(message);
        emit model_refused();
      });
}

bool Documents::close() {
  if (!confirm_leaving()) return false;
  opening_.request_stop();
  loading_model_.request_stop();
  transport_.stop_listening_early();
  project_file_.clear();
  for (const char* const topic : {"document", "model", "audio", "beside"}) notices_.withdraw(topic);
  memory_.let_go();
  session_.open(nullptr, nullptr, {});
  autosave_.discard();
  emit opening_ended();
  emit song_replaced();
  return true;
}

bool Documents::save() {
  return project_file_.empty() ? save_as() : write(project_file_);
}

bool Documents::save_as() {
  const fs::path& source = session_.song()->file;
  const fs::path beside = source.parent_path() / (track_name(source) + std::string(kProjectExtension));
  const fs::path file =
      ask_where_to_save(window_, tr("Save Project"), project_file_.empty() ? beside : project_file_,
                        tr("Unbraid projects (*.unbraid)"));
  if (file.empty()) return false;
  return write(file);
}

bool Documents::write(const fs::path& file) {
  Project project = session_.project();
  project.position = transport_.position();
  try {
    save_project(file, project);
  } catch (const Error& error) {
    report(error.what());
    return false;
  }
  saved_ = session_.project();
  project_file_ = file;
  autosave_.discard();
  notices_.withdraw("document");
  remember(file);
  return true;
}

void Documents::remember(const fs::path& file) {
  QStringList& recent = services_.preferences.recent;
  recent.removeAll(path_text(file));
  recent = QStringList{path_text(file)} + recent.mid(0, kRecentFiles - 1);
  services_.preferences.save();
  emit state_changed();
}

bool Documents::autosave() {
  try {
    is_modified() ? autosave_.keep(session_.project(), project_file_) : autosave_.discard();
    return true;
  } catch (const Error& error) {
    notices_.post("autosave", {Notice::Kind::warning,
                               tr("Your changes would not survive a crash: %1.").arg(error.what())});
    return false;
  }
}

void Documents::offer_to_restore(const Request& request) {
  const auto restore = [this, request] {
    offer_to_restore(request);  // it stays until the changes are open, since that can be cancelled or fail
    if (confirm_leaving()) start(request);
  };
  const auto discard = [left = request.recovered] { left->discard(); };
  notices_.post(request.offer, {Notice::Kind::warning,
                                tr("Unbraid closed unexpectedly, with unsaved changes to %1.")
                                    .arg(path_text(request.project.source.filename())),
                                {{tr("Restore"), restore}, {tr("Discard"), discard}}});
}

void Documents::offer_recovery() {
  int count = 0;
  for (Autosave& found : Autosave::abandoned()) {
    const auto left = std::make_shared<Autosave>(std::move(found));
    const QString topic = "recovery " + QString::number(++count);
    const Notice::Choice discard{tr("Discard"), [left] { left->discard(); }};
    try {
      offer_to_restore(
          {.project = left->project(), .project_file = left->saved_as(), .recovered = left, .offer = topic});
    } catch (const Error& error) {
      notices_.post(
          topic,
          {Notice::Kind::error, tr("Unsaved changes cannot be restored: %1.").arg(error.what()), {discard}});
    }
  }
}

}  // namespace unbraid
