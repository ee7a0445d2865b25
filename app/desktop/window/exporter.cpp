#include "app/desktop/window/exporter.h"

#include <QClipboard>
#include <QDrag>
#include <QGuiApplication>
#include <QMimeData>
#include <QUrl>

#include "app/desktop/window/dialogs.h"
#include "app/engine/analysis/analyse.h"
#include "dsp/os/cpu.h"
#include "dsp/os/file_status.h"
#include "ui/notice_area.h"
#include "ui/text_format.h"
#include "ui/theme.h"

namespace unbraid {

Exporter::Exporter(Services& services, Session& session, NoticeArea& notices, QWidget* window)
    : services_(services), session_(session), notices_(notices), window_(window) {}

void Exporter::ask_and_export(const ExportSubject& subject) {
  ExportDialog dialog(session_, services_.preferences, subject, window_);
  if (dialog.exec() != QDialog::Accepted) return;
  const ExportRequest request = dialog.request();
  services_.preferences.export_folder = request.folder;
  if (!subject.singer) services_.preferences.export_options = request.options;
  services_.preferences.save();
  start(request, tr("Exporting %1").arg(path_text(session_.song()->file.filename())),
        [this](const Paths& paths, const QString& remarks) {
          const QString folder = short_path_text(paths.front().parent_path());
          const QString text =
              paths.size() == 1 ? tr("Exported %1 to %2.").arg(path_text(paths.front().filename()), folder)
                                : tr("Exported %1 files to %2.").arg(QString::number(paths.size()), folder);
          notices_.post("exported",
                        {remarks.isEmpty() ? Notice::Kind::success : Notice::Kind::info,
                         text + remarks,
                         {{tr("Show in folder"), [file = paths.front()] { show_in_folder(file); }}}});
        });
}

void Exporter::start(const ExportRequest& request, const QString& doing, const Done& done) {
  const QString topic = "export " + QString::number(++started_);
  ++pending_;
  const auto end = [this, topic] {
    --pending_;
    notices_.withdraw(topic);
  };
  const auto work = [=, this, song = session_.song(), track = session_.track(),
                     origin = origin_of(session_)](const std::stop_token& stop) -> Tasks::Sequel {
    lower_thread_priority();
    FinalStems stems(*track, stop);
    int percent = -1;
    const auto report = [&](ExportPass pass, double fraction) {
      if (std::exchange(percent, qRound(fraction * 100)) == qRound(fraction * 100)) return;
      const QString text =
          pass == ExportPass::rescaling ? tr("Turning it down, so as not to clip") : QString();
      tasks_.post(stop, [this, topic, fraction, text] { notices_.set_progress(topic, fraction, text); });
    };
    const Workers workers{&services_.pool, Priority::open_song, stop};
    const auto analyse = [&] { return analyse_song(*song->decoded.audio, song->profile, {workers}); };
    const ExportResult result = export_to_unused_paths({.stems = stems,
                                                        .layout = track->layout(),
                                                        .origin = origin,
                                                        .options = request.options,
                                                        .arrangement = request.arrangement,
                                                        .range = request.range,
                                                        .workers = workers,
                                                        .on_progress = report,
                                                        .analyse = analyse},
                                                       request.folder);
    QString remarks;
    for (const std::string& notice : result.notices) remarks += ' ' + sentence(to_qt(notice));
    return [=] {
      end();
      done(result.paths, remarks);
    };
  };
  const std::stop_source running = tasks_.start(work, [this, end](const QString& message) {
    end();
    notices_.post("exported", {Notice::Kind::error, tr("Nothing was exported: %1.").arg(message)});
  });
  const FrameRange range = request.range.value_or(FrameRange{0, session_.song()->shape().frames});
  const auto cancel = [end, stopper = running]() mutable {
    stopper.request_stop();
    end();
  };
  notices_.post(topic,
                {Notice::Kind::info, session_.once_final(doing, range), {{tr("Cancel"), cancel}}, true});
}

void Exporter::drag_out(const Selection& selection, bool held) {
  const std::shared_ptr<Track>& track = session_.track();
  ExportRequest request{{.depth = SampleDepth::float32, .name_template = "{track} ({stem}).{ext}"},
                        session_.arrangement(),
                        selection.range,
                        services_.preferences.drag_folder};
  request.arrangement.edits = isolate(request.arrangement, selection, track->layout()).edits;
  if (selection.stem.empty()) {
    request.options.mix_title = mix_title_of(session_);
  } else {
    request.arrangement.strips = request.arrangement.strips_with_only(selection.stem, track->layout());
    if (!track->layout().is_all(selection.stem, Role::vocals)) request.arrangement.singers = {};
    request.options.stems = {selection.stem};
  }
  for (const Dragged& old : dragged_) {
    if (old.track.lock() == track && old.selection == selection && old.arrangement == request.arrangement &&
        file_revision(old.file) == old.revision)
      return hand_over(old.file, held);
  }
  start(request, tr("Preparing %1").arg(stem_label(selection.stem)),
        [this, held, made = Dragged{track, selection, request.arrangement}](
            const Paths& paths, const QString& /*remarks*/) mutable {
          made.file = paths.front();
          made.revision = file_revision(made.file);
          dragged_.push_back(made);
          hand_over(made.file, held);
        });
}

void Exporter::hand_over(const std::filesystem::path& file, bool held) {
  const QString name = path_text(file.filename());
  const bool dragging = held && QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
  const auto make_data = [file] {
    auto* const data = new QMimeData;
    data->setUrls({QUrl::fromLocalFile(path_text(file))});
    return data;
  };
  if (dragging) {
    // From the event loop, since a drag runs one of its own.
    tasks_.post({}, [this, make_data] {
      auto* const drag = new QDrag(window_);
      drag->setMimeData(make_data());
      drag->setPixmap(symbol("waveform", &Theme::accent).pixmap(32));
      drag->exec(Qt::CopyAction);  // never a move: a DAW links to the file where it is
    });
    return;
  }
  if (!held) QGuiApplication::clipboard()->setMimeData(make_data());
  notices_.post("exported", {Notice::Kind::success,
                             (held ? tr("%1 is ready: drag it again.")
                                   : tr("%1 is on the clipboard, to paste as a file."))
                                 .arg(name),
                             {{tr("Show in folder"), [file] { show_in_folder(file); }}}});
}

}  // namespace unbraid
