#include "app/desktop/window/set_exporter.h"

#include "app/desktop/window/dialogs.h"
#include "app/desktop/window/library_work.h"
#include "app/engine/library/set_export.h"
#include "dsp/os/cpu.h"
#include "ui/controls.h"
#include "ui/form.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

Notice notice_of(const SetExport& result) {
  const QString causes = result.failures.empty() ? QString() : to_qt(result.failures.front());
  if (result.files.empty())
    return {Notice::Kind::error, SetExporter::tr("Nothing was exported. %1.").arg(causes)};
  const QString folder = short_path_text(result.folder);
  const QString count = QString::number(result.files.size());
  const Notice::Choice show{SetExporter::tr("Show in folder"),
                            [file = result.files.front()] { show_in_folder(file); }};
  if (result.failures.empty())
    return {Notice::Kind::success, SetExporter::tr("Exported the set to %1.").arg(folder), {show}};
  const QString total = QString::number(result.files.size() + result.failures.size());
  return {Notice::Kind::warning,
          SetExporter::tr("Only %1 of %2 songs were exported to %3. The first to fail was %4.")
              .arg(count, total, folder, causes),
          {show}};
}

}  // namespace

SetExporter::SetExporter(Services& services, NoticeArea& notices, QWidget* window)
    : services_(services), notices_(notices), window_(window) {}

void SetExporter::ask_and_export(const SetList& set) {
  constexpr int kWidth = 420;
  Preferences& preferences = services_.preferences;
  QDialog dialog(window_);
  QComboBox* const format = make_combo(tr("Format"));
  // In the order of AudioFormat.
  format->addItems({"WAV", "FLAC", "AIFF", "MP3", "Ogg Vorbis", "Opus", "AAC (M4A)"});
  const int usual = static_cast<int>(preferences.export_options.format);
  format->setCurrentIndex(usual < format->count() ? usual : 0);
  auto* const folder = new FolderField(tr("Export folder"));
  folder->set_folder(preferences.export_folder);
  auto* const form = new Form;
  form->add(tr("Format"), format);
  form->add(tr("Folder"), folder);
  QLabel* const heading = make_paragraph(tr("Export %1").arg(to_qt(set.name)), "heading");
  QLabel* const text = make_paragraph(tr(
      "Each song gets a numbered file with its key, speed and mix, and all are equally loud. They go into a "
      "new folder, with a playlist."));
  for (QLabel* const label : {heading, text}) label->setFixedWidth(kWidth);
  QPushButton* const cancel = make_button(tr("Cancel"));
  QPushButton* const accept = make_button(tr("Export"));
  connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
  connect(accept, &QPushButton::clicked, &dialog, &QDialog::accept);
  connect(folder, &FolderField::changed, accept, [=] { accept->setEnabled(!folder->folder().empty()); });
  lay_out_dialog(dialog, tr("Export Set List"), column({heading, text, 6, form}), {cancel, accept}, kWidth);
  if (dialog.exec() != QDialog::Accepted) return;
  preferences.export_folder = folder->folder();
  preferences.export_options.format = static_cast<AudioFormat>(format->currentIndex());
  preferences.save();
  start(set, static_cast<AudioFormat>(format->currentIndex()), folder->folder());
}

void SetExporter::start(const SetList& set, AudioFormat format, const std::filesystem::path& folder) {
  const QString topic = "set export " + QString::number(++started_);
  ++pending_;
  const auto work = [=, this, workshop = workshop_of(services_, Priority::open_song)](
                        const std::stop_token& stop) mutable -> Tasks::Sequel {
    lower_thread_priority();
    workshop.workers.stop = stop;
    int percent = -1;
    const SetExport result = export_set(workshop, set, format, folder, [&](double fraction) {
      if (qRound(fraction * 100) == percent) return;
      percent = qRound(fraction * 100);
      tasks_.post(stop, [this, topic, fraction] { notices_.set_progress(topic, fraction); });
    });
    return [this, topic, result] {
      --pending_;
      notices_.post(topic, notice_of(result));
    };
  };
  const std::stop_source running = tasks_.start(work, [this, topic](const QString& message) {
    --pending_;
    notices_.post(topic, {Notice::Kind::error, tr("The export of the set stopped: %1.").arg(message)});
  });
  const auto cancel = [this, stopper = running]() mutable {
    stopper.request_stop();
    --pending_;
  };
  notices_.post(
      topic, {Notice::Kind::info, tr("Exporting %1").arg(to_qt(set.name)), {{tr("Cancel"), cancel}}, true});
}

}  // namespace unbraid
