#include "app/desktop/window/singer_controller.h"

#include "app/desktop/window/dialogs.h"
#include "app/engine/voices/diarise.h"
#include "app/engine/voices/isolated_voice.h"
#include "dsp/io/ni_stems.h"
#include "dsp/mix/edited_stems.h"
#include "dsp/os/cpu.h"
#include "model/import/obtain.h"
#include "ui/notice_area.h"
#include "ui/singer_menu.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

constexpr const char* kFindTopic = "singers";

/// StyleTTS 2 takes only its own encoder's vectors, so whoever has installed that is offered it.
QStringList installed_encoders(const ModelStore& store) {
  QStringList names{to_qt(kBuiltinModel)};
  for (const CatalogueEntry& entry : store.catalogue().entries) {
    if (entry.is_encoder() && store.is_installed(entry.name)) names << to_qt(entry.name);
  }
  return names;
}

}  // namespace

SingerController::SingerController(Services& services, Session& session, SingerMenu& menu,
                                   NoticeArea& notices, QWidget* window)
    : services_(services), session_(session), notices_(notices), window_(window) {
  connect(&menu, &SingerMenu::change_requested, this, &SingerController::change);
  connect(&menu, &SingerMenu::find_requested, this, &SingerController::find);
  connect(&menu, &SingerMenu::rename_requested, this, &SingerController::rename);
  connect(&menu, &SingerMenu::style_requested, this, &SingerController::export_style);
  connect(&session, &Session::track_changed, this, [this] { cancel(kFindTopic); });
}

bool SingerController::is_exporting() const {
  return running_.size() > running_.count(kFindTopic);
}

void SingerController::change(const QString& name, const Singers& singers) {
  session_.change(name, [&](Arrangement& next) { next.singers = singers; });
}

void SingerController::rename(int singer) {
  Singers next = session_.arrangement().singers;
  const QString name =
      ask_for_text(window_, tr("Rename Singer"), tr("Name"), to_qt(next.people[singer].name));
  // A search may have ended while the dialog was up.
  if (name.isEmpty() || next != session_.arrangement().singers) return;
  next.people[singer].name = name.toStdString();
  change(tr("Rename Singer"), next);
}

void SingerController::find(int count) {
  const auto work = [this, count](const voices::Vocal& vocal, const voices::Listener& listener) {
    const Singers found =
        voices::find_singers(vocal, listener, count > 0 ? std::optional(count) : std::nullopt);
    return [this, found, count] {
      if (found.people.empty())
        return notices_.post(kFindTopic,
                             {Notice::Kind::warning, tr("This song has no voice, or under a second of it.")});
      change(tr("Find Singers"), found);
      notices_.post(kFindTopic,
                    {Notice::Kind::success,
                     found.people.size() == 1 && count == 0
                         ? tr("Found one singer. If there are more, use Find Exactly in the Singers menu.")
                         : tr("Singers found: %1.").arg(found.people.size())});
    };
  };
  listen(kFindTopic, tr("Finding who sings when"), {0, session_.song()->shape().frames}, {}, work);
}

void SingerController::export_style(FrameRange range) {
  const QStringList encoders = installed_encoders(services_.store);
  QStringList filters;
  for (const QString& encoder : encoders) filters << tr("NumPy vector from %1 (*.npy)").arg(encoder);
  QString filter = filters.last();
  const std::filesystem::path& song = session_.song()->file;
  const std::filesystem::path file =
      ask_where_to_save(window_, tr("Export Voice Style"), song.parent_path() / (track_name(song) + ".npy"),
                        filters.join(";;"), &filter);
  if (file.empty()) return;
  const QString topic = "style " + path_text(file);
  const auto work = [this, file, topic](const voices::Vocal& vocal, const voices::Listener& listener) {
    const std::optional<voices::StyleVector> style = voices::style_of(vocal, listener);
    if (!style) throw Error(tr("the selection has no voice, or under a second of it").toStdString());
    voices::save_vector(file, *style);
    return [this, file, topic] {
      notices_.post(topic, {Notice::Kind::success,
                            tr("Exported %1.").arg(path_text(file.filename())),
                            {{tr("Show in folder"), [file] { show_in_folder(file); }}}});
    };
  };
  listen(topic, tr("Listening to the selection"), range,
         encoders.value(filters.indexOf(filter)).toStdString(), work);
}

void SingerController::listen(const QString& topic, const QString& doing, FrameRange range,
                              const std::string& encoder, const Listening& work) {
  cancel(topic);
  const auto job = [=, this, track = session_.track(), song = session_.song()->file.filename(),
                    edits = session_.arrangement().edits](const std::stop_token& stop) {
    lower_thread_priority();
    FinalStems stems(*track, stop);
    EditedStems edited(stems, track->layout(), edits);
    SourceRange excerpt(edited, range.start, range.length());
    naming_file(song, [&] { voices::check_length(excerpt.shape().seconds()); });
    const auto report = [&](double fraction) {
      tasks_.post(stop, [this, topic, fraction] { notices_.set_progress(topic, fraction); });
    };
    const Tasks::Sequel sequel =
        work({excerpt, track->layout().leaf_count(), voices::sung_leaves(track->layout())},
             {obtain_encoder(services_.store, encoder, {.offline = true}),
              {&services_.pool, Priority::open_song, stop},
              report});
    return [this, topic, sequel] {
      running_.erase(topic);
      sequel();
    };
  };
  running_[topic] = tasks_.start(job, [this, topic](const QString& message) {
    running_.erase(topic);
    notices_.post(topic, {Notice::Kind::error, sentence(message)});
  });
  notices_.post(topic, {Notice::Kind::info,
                        session_.once_final(doing, range),
                        {{tr("Cancel"), [this, topic] { cancel(topic); }}},
                        true});
}

void SingerController::cancel(const QString& topic) {
  if (auto job = running_.extract(topic)) job.mapped().request_stop();
  notices_.withdraw(topic);
}

}  // namespace unbraid
