#include "app/desktop/window/batch_controller.h"

#include <QFileDialog>
#include <array>

#include "app/desktop/window/batch_form.h"
#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/model_menu.h"
#include "app/desktop/window/own_settings_dialog.h"
#include "app/engine/project/project.h"
#include "dsp/base/error.h"
#include "dsp/os/user_folders.h"
#include "ui/notice_area.h"
#include "ui/queue_view.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

using ItemState = QueueItem::State;

QString running_text(const QueueItem& item, bool queue_running) {
  if (!queue_running) return BatchController::tr("Paused at %1%");
  return item.rescaling ? BatchController::tr("Turning down, so as not to clip, %1%")
                        : BatchController::tr("Separating, %1%");
}

QString reminder_of(const BatchOptions& options) {
  const Arrangement& arrangement = options.arrangement;
  QStringList changes;
  if (arrangement.semitones != 0)
    changes << BatchController::tr("Key %1").arg(signed_text(arrangement.semitones));
  if (arrangement.speed != 1)
    changes << BatchController::tr("Speed %1%").arg(qRound(arrangement.speed * 100));
  if (!options.excerpt.is_whole()) changes << BatchController::tr("Part of each song");
  return changes.join("  ·  ");
}

QueueRow row_of(const QueueItem& item, bool queue_running, const StemLayout& stems) {
  using Look = QueueRow::Look;
  QueueRow shown{path_text(item.input.file.filename()), short_path_text(item.input.file.parent_path())};
  if (item.input.audio_track)
    shown.name =
        BatchController::tr("%1, track %2").arg(shown.name, QString::number(*item.input.audio_track + 1));
  if (item.own.semitones) shown.own_key = BatchController::tr("Key %1").arg(signed_text(*item.own.semitones));
  shown.own_mix = own_mix_label(item.own.mix, stems);
  // The row names the file already.
  const QString prefix = file_error(item.input.file, "").what();
  const QString message = to_qt(item.message);
  if (!message.isEmpty()) shown.detail = message.startsWith(prefix) ? message.mid(prefix.size()) : message;
  const auto set = [&shown](Look look, const QString& state) {
    shown.look = look;
    shown.state = state;
  };
  switch (item.state) {
    case ItemState::waiting:
      set(Look::waiting, BatchController::tr("Waiting"));
      break;
    case ItemState::running:
      set(Look::running, running_text(item, queue_running).arg(static_cast<int>(item.progress * 100)));
      shown.progress = item.progress;
      if (item.seconds_left && queue_running) shown.time_left = duration_text(*item.seconds_left);
      break;
    case ItemState::done:
      set(Look::done, BatchController::tr("Done"));
      break;
    case ItemState::skipped:
      set(Look::done, BatchController::tr("Done earlier"));
      break;
    case ItemState::failed:
      set(Look::failed, BatchController::tr("Failed"));
      break;
    case ItemState::cancelled:
      set(Look::cancelled, BatchController::tr("Cancelled"));
      break;
  }
  return shown;
}

Origin made_up_song() {
  Origin song{"Song.flac", {.rate = 44100, .channels = 2}};
  song.tags.fields = {{"TITLE", {"Title"}}, {"ARTIST", {"Artist"}}, {"ALBUM", {"Album"}}};
  return song;
}

}  // namespace

BatchController::BatchController(Services& services, NoticeArea& notices)
    : services_(services),
      notices_(notices),
      queue_(data_folder() / "queue.json", services.pool,
             [&services](const std::string& name) { return services.model(name); }),
      form_(new BatchForm),
      view_(new QueueView(form_)) {
  connect_view();
  connect(form_, &BatchForm::model_changed, this, [this] { load_model(form_->model(), std::nullopt); });
  connect(form_, &BatchForm::changed, this, [this] {
    if (form_->settings()) queue_.set_settings(*form_->settings());
    view_->set_reminder(form_->settings() ? reminder_of(form_->settings()->options) : QString());
    shown_revision_ = 0;
  });
  refresh_models();
  QueueSettings settings =
      queue_.settings().value_or(QueueSettings{{}, {.folder = services.preferences.export_folder}});
  // Files that are waiting keep the model that they were queued for.
  if (queue_.status().items.empty() || !services.installed_models().contains(to_qt(settings.model)))
    settings.model = services.preferred_model();
  form_->set_example(made_up_song());
  load_model(settings.model, settings);
  connect(&timer_, &QTimer::timeout, this, &BatchController::show_status);
  timer_.start(std::chrono::milliseconds(100));
}

void BatchController::connect_view() {
  // Each shows its effect at once, so that the next key acts on the rows as they then are.
  const auto on = [this](auto signal, auto act) {
    connect(view_, signal, this, act);
    connect(view_, signal, this, &BatchController::show_status);
  };
  on(&QueueView::start_requested, [this] { queue_.start(); });
  on(&QueueView::pause_requested, [this] { queue_.pause(); });
  on(&QueueView::cancel_requested, [this](const ItemIds& ids) { queue_.cancel(ids); });
  on(&QueueView::remove_requested, [this](const ItemIds& ids) { queue_.remove(ids); });
  on(&QueueView::move_requested, [this](const ItemIds& ids, int places) { queue_.move(ids, places); });
  on(&QueueView::own_settings_requested, [this](const ItemIds& ids) { choose_own_settings(ids); });
  on(&QueueView::retry_requested, [this](const ItemIds& ids) { queue_.retry(ids); });
  on(&QueueView::clear_requested, [this] {
    ItemIds finished;
    for (const auto& item : status_.items) {
      if (item->state == ItemState::done || item->state == ItemState::skipped) finished.insert(item->id);
    }
    queue_.remove(finished);
  });
  connect(view_, &QueueView::add_files_requested, this, &BatchController::browse_files);
  connect(view_, &QueueView::add_folder_requested, this, &BatchController::browse_folder);
  connect(view_, &QueueView::open_requested, this, [this](int index) {
    const Input input = status_.items[index]->input;
    emit open_requested(input.file, input.audio_track);
  });
  connect(view_, &QueueView::track_requested, this, &BatchController::choose_track);
  connect(view_, &QueueView::reveal_requested, this, [this](int index) {
    const QueueItem& item = *status_.items[index];
    show_in_folder(item.outputs.empty() ? item.input.file : item.outputs.front());
  });
}

void BatchController::choose_track(const ItemIds& ids) {
  const auto first =
      std::ranges::find_if(status_.items, [&](const auto& item) { return ids.contains(item->id); });
  if (first == status_.items.end()) return;
  tasks_.start(
      [this, ids, input = (*first)->input](const std::stop_token& /*stop*/) -> Tasks::Sequel {
        return [this, ids, input, format = probe_audio(input.file)] {
          const std::optional<int> track =
              ask_for_track(view_, format.tracks, input.audio_track.value_or(format.track));
          if (track) queue_.choose_track(ids, *track);
        };
      },
      [this](const QString& message) {
        notices_.post("batch track", {Notice::Kind::error, sentence(message)});
      });
}

void BatchController::choose_own_settings(const ItemIds& ids) {
  const auto first =
      std::ranges::find_if(status_.items, [&](const auto& item) { return ids.contains(item->id); });
  if (first == status_.items.end()) return;
  if (const auto own = ask_for_own_settings(view_, form_->stems(), (*first)->own))
    queue_.set_own_settings(ids, *own);
}

void BatchController::add(std::vector<std::filesystem::path> paths) {
  queue_.add(std::move(paths));
  show_status();
}

void BatchController::browse_files() {
  std::vector<std::filesystem::path> paths;
  for (const QString& file :
       QFileDialog::getOpenFileNames(view_, tr("Add Files"), QDir::homePath(), media_filter(true), nullptr,
                                     QFileDialog::HideNameFilterDetails))
    paths.push_back(to_path(file));
  add(std::move(paths));
}

void BatchController::browse_folder() {
  const QString folder = QFileDialog::getExistingDirectory(view_, tr("Add a Folder"), QDir::homePath());
  if (!folder.isEmpty()) add({to_path(folder)});
}

void BatchController::refresh_models() {
  QList<std::pair<QString, QString>> models;
  for (const QString& name : services_.installed_models())
    models.emplace_back(name, model_title(services_, name.toStdString()));
  form_->set_models(models);
}

void BatchController::prefer_model(const std::string& name) {
  std::optional<QueueSettings> settings = form_->settings();
  const QueueStatus status = queue_.status();
  if (!settings || status.scanning || std::ranges::any_of(status.items, &QueueItem::is_pending)) return;
  settings->model = name;
  load_model(name, settings);
}

void BatchController::load_model(const std::string& name, const std::optional<QueueSettings>& settings) {
  loading_.request_stop();
  form_->setEnabled(false);
  loading_ = tasks_.start(
      [this, name, settings](const std::stop_token& /*stop*/) -> Tasks::Sequel {
        return [this, settings, stems = services_.store.plan(name).layout,
                warning = services_.store.warning_for(name)] {
          if (!warning.empty())
            notices_.post("batch model", {Notice::Kind::warning, sentence(to_qt(warning))});
          form_->setEnabled(true);
          form_->set_stems(stems);
          if (settings) form_->set_settings(*settings);
        };
      },
      [this, name, settings](const QString& message) {
        notices_.post("batch model",
                      {Notice::Kind::error, tr("The batch cannot use %1: %2.").arg(to_qt(name), message)});
        std::optional<QueueSettings> fallback = settings ? settings : form_->settings();
        if (fallback) fallback->model = kBuiltinModel;
        if (name != kBuiltinModel) load_model(std::string(kBuiltinModel), fallback);
      });
}

void BatchController::show_status() {
  const std::uint64_t revision = queue_.revision();
  if (std::exchange(shown_revision_, revision) == revision) return;
  const std::string old_problem = std::exchange(status_, queue_.status()).problem;
  std::vector<std::uint64_t> ids;
  std::map<ItemState, int> counts;
  for (const auto& item : status_.items) {
    ids.push_back(item->id);
    ++counts[item->state];
  }
  view_->set_rows(std::move(ids), [items = status_.items, running = status_.running, stems = form_->stems()](
                                      int index) { return row_of(*items[index], running, stems); });

  const int waiting = counts[ItemState::waiting] + counts[ItemState::running];
  QStringList summary;
  for (const auto& [count, text] :
       {std::pair{counts[ItemState::done] + counts[ItemState::skipped], tr("%L1 done")},
        {counts[ItemState::failed], tr("%L1 failed")},
        {counts[ItemState::cancelled], tr("%L1 cancelled")},
        {waiting, tr("%L1 to go")}}) {
    if (count > 0) summary << text.arg(count);
  }
  if (status_.scanning) summary << tr("Looking for audio…");
  view_->set_state(summary.isEmpty() ? tr("The queue is empty") : summary.join("  ·  "), status_.running,
                   form_->isEnabled() && form_->settings() && (waiting > 0 || status_.scanning),
                   status_.scanning);
  emit waiting_changed(waiting);
  if (status_.problem.empty()) notices_.withdraw("queue");
  if (!status_.problem.empty() && status_.problem != old_problem)
    notices_.post("queue", {Notice::Kind::warning, tr("Batch: %1.").arg(to_qt(status_.problem))});
  show_example();
}

void BatchController::show_example() {
  const auto found = std::ranges::find_if(status_.items, [](const auto& item) {
    return item->state != ItemState::failed && !is_project_file(item->input.file);
  });
  if (found == status_.items.end() || std::exchange(example_, (*found)->input.file) == (*found)->input.file)
    return;
  tasks_.start([this, file = example_](const std::stop_token& /*stop*/) -> Tasks::Sequel {
    return [this, origin = Origin{file, probe_audio(file), read_tags(file)}] { form_->set_example(origin); };
  });
}

}  // namespace unbraid
