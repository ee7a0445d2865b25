#include "app/desktop/window/models_controller.h"

#include <QElapsedTimer>
#include <QFileDialog>
#include <random>

#include "app/desktop/window/dialogs.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/import/obtain.h"
#include "model/import/other_programs.h"
#include "model/recipe/recipe_file.h"
#include "model/separation/separator.h"
#include "model/store/model_summary.h"
#include "ui/models_view.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// Times a few chunks of noise, and scales that up to four minutes. A network's time does not depend on what
/// it hears.
double seconds_for_a_song(const LoadedNetwork& model, const Workers& workers) {
  constexpr int kSteps = 3;
  constexpr int kLongEnoughMs = 5000;
  const NetworkInfo& info = model.network->info();
  AudioBuffer noise(kNetworkChannels, (kSteps + 3) * info.chunk_frames);
  std::minstd_rand random;
  std::uniform_real_distribution<float> sample(-0.1F, 0.1F);
  for (int channel = 0; channel < noise.channels(); ++channel)
    std::ranges::generate(noise[channel], [&] { return sample(random); });
  BufferSource source(std::move(noise), info.rate);
  Separator separator(model.network, source, scan_profile(source), {}, workers);
  const Frame step = separator.step_frames();
  AudioBuffer stems(separator.shape().channels, step);
  separator.read(0, stems);  // not timed, since it also allocates
  QElapsedTimer timer;
  timer.start();
  int steps = 0;
  while (steps < kSteps && timer.elapsed() < kLongEnoughMs) {
    ++steps;
    separator.read(steps * step, stems);
  }
  return static_cast<double>(timer.elapsed()) / 1000 * kUsualSongSeconds * info.rate /
         static_cast<double>(steps * step);
}

}  // namespace

bool is_model_file(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return is_recipe_file(file) ||
         QStringList{".ckpt", ".th", ".pth", ".pt", ".safetensors", ".mlmodelc", ".yaml"}.contains(
             to_qt(extension));
}

ModelsController::ModelsController(Services& services, ModelsView& view, NoticeArea& notices)
    : services_(services), view_(view), notices_(notices) {
  connect(&view, &ModelsView::chosen, this, &ModelsController::choose);
  connect(&view, &ModelsView::download_requested, this, &ModelsController::download);
  connect(&view, &ModelsView::download_cancelled, this, &ModelsController::end_download);
  connect(&view, &ModelsView::measure_requested, this, &ModelsController::measure);
  connect(&view, &ModelsView::check_requested, this, &ModelsController::check);
  connect(&view, &ModelsView::search_requested, this, &ModelsController::add_from_other_programs);
  connect(&view, &ModelsView::remove_requested, this, &ModelsController::remove);
  connect(&view, &ModelsView::add_requested, this, [this] {
    const QString file = QFileDialog::getOpenFileName(
        &view_, tr("Add a Model"), QDir::homePath(),
        tr("Models (*.ckpt *.th *.pth *.pt *.safetensors *.yaml *.json);;All files (*)"));
    if (!file.isEmpty()) add_file(to_path(file));
  });
  refresh();
}

ModelCard ModelsController::card_for(const ModelListing& listing) const {
  const QString name = to_qt(listing.name);
  const CatalogueEntry& published = listing.published;
  const ModelSummary summary = summarise(services_.store, listing.name);
  const QMap<QString, double>& timings = services_.preferences.song_seconds;
  return {.name = name,
          .description = to_qt(published.description),
          .gives = to_qt(summary.gives),
          .licence = listing.name == kBuiltinModel ? tr("The same as Unbraid's") : to_qt(published.licence),
          .check = summary.check ? sentence(to_qt(describe(*summary.check))) : QString(),
          .failed_check = !services_.store.warning_for(listing.name).empty(),
          .bytes = listing.installed ? published.bytes : summary.download_bytes,
          .sdr = published.sdr,
          .song_seconds = timings.contains(name) ? std::optional(timings[name]) : summary.song_seconds,
          .measured = timings.contains(name),
          .is_recipe = listing.is_recipe,
          .usable = summary.usable,
          .installed = listing.installed,
          .removable = services_.store.has_file(listing.name),
          .downloading = downloads_.contains(name),
          .measuring = measuring_.contains(name),
          .checking = checking_.contains(name)};
}

void ModelsController::refresh() {
  const std::string preferred = services_.preferred_model();
  std::vector<ModelCard> cards;
  for (const ModelListing& listing : services_.store.list()) {
    ModelCard card = card_for(listing);
    card.chosen = listing.name == preferred;
    if (card.usable || card.removable) cards.push_back(std::move(card));
  }
  view_.set_cards(cards);
  emit list_changed();
}

void ModelsController::choose(const QString& name) {
  services_.preferences.model = name;
  services_.preferences.save();
  emit chosen(name.toStdString());
  refresh();
}

bool ModelsController::accepts_licence(const QString& name) {
  const std::string warning = summarise(services_.store, name.toStdString()).licence_warning;
  return warning.empty() || ask(view_.window(), tr("Download %1?").arg(name), sentence(to_qt(warning)),
                                {tr("Cancel"), tr("Download")}) == 1;
}

void ModelsController::download(const QString& name) {
  fetch(name, [this, name] { choose(name); });
}

void ModelsController::fetch(const QString& name, const std::function<void()>& use) {
  if (is_downloading(name) || !accepts_licence(name)) return;
  const QString topic = "download " + name;
  downloads_[name] = tasks_.start(
      [this, name, topic, use](const std::stop_token& stop) -> Tasks::Sequel {
        std::int64_t permille = -1;
        const auto report = [&](std::int64_t bytes, std::int64_t total) {
          if (total <= 0 || std::exchange(permille, bytes * 1000 / total) == bytes * 1000 / total) return;
          tasks_.post(stop, [=, this] {
            const double fraction = static_cast<double>(bytes) / static_cast<double>(total);
            view_.set_progress(name, fraction);
            notices_.set_progress(
                topic, fraction,
                tr("Downloading %1: %2 of %3").arg(name, bytes_text(bytes), bytes_text(total)));
          });
        };
        FetchOptions options{.on_progress = report, .stop = stop};
        options.on_check = [&](const std::string& network) {
          tasks_.post(stop,
                      [=, this] { notices_.set_progress(topic, 1, tr("Checking %1").arg(to_qt(network))); });
        };
        fetch_model(services_.store, name.toStdString(), options);
        return [this, name, topic, use] {
          end_download(name);
          notices_.post(topic, {Notice::Kind::success, tr("%1 is installed, and is now in use.").arg(name)});
          use();
        };
      },
      [this, name, topic, use](const QString& message) {
        end_download(name);
        notices_.post(topic, {Notice::Kind::error, sentence(message), {{tr("Try again"), [this, name, use] {
                                                                          fetch(name, use);
                                                                        }}}});
      });
  notices_.post(topic, {Notice::Kind::info,
                        tr("Downloading %1").arg(name),
                        {{tr("Cancel"), [this, name] { end_download(name); }}},
                        true});
  refresh();
}

void ModelsController::end_download(const QString& name) {
  if (auto running = downloads_.extract(name)) running.mapped().request_stop();
  notices_.withdraw("download " + name);
  refresh();
}

void ModelsController::add_file(const std::filesystem::path& file) {
  notices_.post("add model", {Notice::Kind::info, tr("Checking %1").arg(path_text(file.filename()))});
  tasks_.start(
      [this, file](const std::stop_token& /*stop*/) -> Tasks::Sequel {
        return [this, added = add_model(services_.store, file)] {
          const QString name = to_qt(added.name);
          services_.preferences.song_seconds.remove(name);
          Notice notice{added.notice.empty() ? Notice::Kind::success : Notice::Kind::info,
                        tr("%1 is installed.").arg(name) +
                            (added.notice.empty() ? QString() : ' ' + sentence(to_qt(added.notice)))};
          if (services_.store.catalogue().may_separate(added.name))
            notice.choices.push_back({tr("Use it"), [this, name] { choose(name); }});
          notices_.post("add model", notice);
          refresh();
        };
      },
      [this](const QString& message) {
        notices_.post("add model", {Notice::Kind::error, sentence(message)});
      });
}

void ModelsController::add_from_other_programs() {
  const std::vector<std::filesystem::path> folders = other_programs_folders();
  if (folders.empty()) {
    return notices_.post("add model",
                         {Notice::Kind::info, tr("No models of UVR, audio-separator or Demucs were found in "
                                                 "their usual folders. Use Add from file.")});
  }
  notices_.post("add model", {Notice::Kind::info, tr("Looking for the other programs' models")});
  tasks_.start(
      [this, folders](const std::stop_token& stop) -> Tasks::Sequel {
        QStringList added;
        int skipped = 0;
        add_folders(services_.store, folders, {.stop = stop}, [&](const auto& file) {
          using Outcome = decltype(file.outcome);
          if (file.outcome == Outcome::added) added << to_qt(file.name);
          if (file.outcome == Outcome::skipped) ++skipped;
        });
        return [this, added, skipped] {
          QString text =
              added.isEmpty() ? tr("There was nothing new to add.") : tr("Added %1.").arg(added.join(", "));
          if (skipped > 0) text += ' ' + tr("Files that Unbraid cannot run: %L1.").arg(skipped);
          notices_.post("add model", {Notice::Kind::info, text});
          refresh();
        };
      },
      [this](const QString& message) {
        notices_.post("add model", {Notice::Kind::error, sentence(message)});
      });
}

void ModelsController::check(const QString& name) {
  checking_ << name;
  const auto finish = [this, name] {
    checking_.remove(name);
    refresh();
  };
  tasks_.start(
      [this, name, finish](const std::stop_token& stop) -> Tasks::Sequel {
        check_model(services_.store, {.name = name.toStdString()}, {.stop = stop});
        const ModelRequest request{.name = name.toStdString(), .placement = services_.devices.placement()};
        return [this, finish, checks = check_devices(services_.store, request, {.stop = stop})] {
          for (const DeviceCheck& check : checks) {
            const bool is_right = check.verdict.is_right(kDefaultPrecision);
            notices_.post(
                to_qt(concat("check ", check.model, check.device.number)),
                {is_right ? Notice::Kind::info : Notice::Kind::warning, to_qt(describe(check)) + '.'});
          }
          if (!checks.empty()) emit services_.devices.changed();
          finish();
        };
      },
      [this, finish](const QString& message) {
        notices_.post("check model", {Notice::Kind::error, sentence(message)});
        finish();
      });
  refresh();
}

void ModelsController::measure(const QString& name) {
  measuring_ << name;
  tasks_.start(
      [this, name](const std::stop_token& stop) -> Tasks::Sequel {
        // Ahead of all other work, which would otherwise count in its time.
        double seconds = 0;
        for (const LoadedNetwork& network : services_.model(name.toStdString(), stop).networks)
          seconds += seconds_for_a_song(network, {&services_.pool, Priority::playhead, stop});
        return [this, name, seconds] {
          measuring_.remove(name);
          services_.preferences.song_seconds[name] = seconds;
          services_.preferences.save();
          refresh();
        };
      },
      [this, name](const QString& message) {
        measuring_.remove(name);
        notices_.post("measure", {Notice::Kind::error, sentence(message)});
        refresh();
      });
  refresh();
}

void ModelsController::remove(const QString& name) {
  if (ask(&view_, tr("Remove %1?").arg(name), tr("Projects that were made with it will need it again."),
          {tr("Cancel"), tr("Remove")}) == 0)
    return;
  try {
    services_.store.remove(name.toStdString());
  } catch (const Error& error) {
    notices_.post("remove model", {Notice::Kind::error, sentence(error.what())});
  }
  refresh();
}

}  // namespace unbraid
