#include "app/desktop/window/dialogs.h"

#include <QCoreApplication>
#include <QFileDialog>
#include <QLineEdit>

#include <QDesktopServices>
#include <QUrl>
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/file_status.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

struct Dialogs {
  Q_DECLARE_TR_FUNCTIONS(Dialogs)
};

}  // namespace

void lay_out_dialog(QDialog& dialog, const QString& title, QLayout* content,
                    const QList<QPushButton*>& buttons, int width) {
  dialog.setWindowTitle(title);
  set_role(&dialog, "panel");
  QBoxLayout* const line = row({Stretch{}});
  for (QPushButton* const button : buttons) line->addWidget(button);
  set_role(buttons.last(), "primary");
  QBoxLayout* const whole = column({content, line}, 20, {24, 20, 24, 20});
  whole->addStrut(width);
  whole->setSizeConstraint(QLayout::SetFixedSize);
  dialog.setLayout(whole);
  buttons.last()->setDefault(true);
  buttons.last()->setFocus();
}

int ask(QWidget* parent, const QString& question, const QString& explanation, const QStringList& answers) {
  constexpr int kWidth = 420;
  QDialog dialog(parent);
  QList<QPushButton*> buttons;
  for (const QString& answer : answers) {
    const auto index = static_cast<int>(buttons.size());
    buttons << make_button(answer);
    QObject::connect(buttons.last(), &QPushButton::clicked, &dialog,
                     [&dialog, index] { dialog.done(index); });
  }
  QLabel* const heading = make_paragraph(question, "heading");
  QLabel* const text = make_paragraph(explanation);
  for (QLabel* const label : {heading, text}) label->setFixedWidth(kWidth);
  lay_out_dialog(dialog, QCoreApplication::applicationName(), column({heading, text}), buttons, kWidth);
  return dialog.exec();
}

QString ask_for_text(QWidget* parent, const QString& title, const QString& label, const QString& text) {
  constexpr int kLongest = 80;
  QDialog dialog(parent);
  auto* const field = new QLineEdit(text);
  field->setAccessibleName(label);
  field->setMaxLength(kLongest);
  QPushButton* const cancel = make_button(Dialogs::tr("Cancel"));
  QPushButton* const accept = make_button(Dialogs::tr("OK"));
  QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
  QObject::connect(accept, &QPushButton::clicked, &dialog, &QDialog::accept);
  lay_out_dialog(dialog, title, column({make_label(label, "dim"), field}), {cancel, accept}, 300);
  field->selectAll();
  field->setFocus();
  return dialog.exec() == QDialog::Accepted ? field->text().simplified() : QString();
}

std::optional<int> ask_for_track(QWidget* parent, const std::vector<std::string>& tracks, int current) {
  QDialog dialog(parent);
  const QString label = Dialogs::tr("Audio track");
  QComboBox* const list = make_combo(label);
  for (const std::string& track : tracks)
    list->addItem(QString("%1: %2").arg(QString::number(list->count() + 1), to_qt(track)));
  list->setCurrentIndex(std::min(current, list->count() - 1));
  QPushButton* const cancel = make_button(Dialogs::tr("Cancel"));
  QPushButton* const accept = make_button(Dialogs::tr("OK"));
  QObject::connect(cancel, &QPushButton::clicked, &dialog, &QDialog::reject);
  QObject::connect(accept, &QPushButton::clicked, &dialog, &QDialog::accept);
  lay_out_dialog(dialog, Dialogs::tr("Choose an Audio Track"), column({make_label(label, "dim"), list}),
                 {cancel, accept}, 360);
  return dialog.exec() == QDialog::Accepted ? std::optional(list->currentIndex()) : std::nullopt;
}

std::filesystem::path ask_where_to_save(QWidget* parent, const QString& title,
                                        const std::filesystem::path& proposal, const QString& filters,
                                        QString* chosen_filter) {
  std::filesystem::path file =
      to_path(QFileDialog::getSaveFileName(parent, title, path_text(proposal), filters, chosen_filter));
  if (file.empty() || lower_case(file.extension().string()) == lower_case(proposal.extension().string()))
    return file;
  // The dialog has not asked about the name that results.
  file += proposal.extension();
  const bool free = !file_id(file) || ask(parent, Dialogs::tr("Replace %1?").arg(path_text(file.filename())),
                                          Dialogs::tr("A file of that name is already there."),
                                          {Dialogs::tr("Cancel"), Dialogs::tr("Replace")}) == 1;
  return free ? file : std::filesystem::path();
}

void show_in_folder(const std::filesystem::path& file) {
  QDesktopServices::openUrl(QUrl::fromLocalFile(path_text(nearest_existing(file.parent_path()))));
}

QString media_filter(bool with_projects) {
  const QString patterns =
      "*.wav *.flac *.aif *.aiff *.mp3 *.m4a *.aac *.ogg *.oga *.opus *.wv *.wma *.mka *.mp4 *.mkv *.mov "
      "*.webm *.avi";
  const QString kinds = with_projects ? Dialogs::tr("Audio, video and projects (%1 *.unbraid)")
                                      : Dialogs::tr("Audio and video (%1)");
  return kinds.arg(patterns) + ";;" + Dialogs::tr("All files (*)");
}

void show_about(QWidget* parent) {
  ask(parent, Dialogs::tr("Unbraid %1").arg(to_qt(version())),
      Dialogs::tr(
          "Splits a song into its stems, on your own computer.\n\nFree software under the GNU General "
          "Public License, version 3 or later, with no warranty. Built with Qt, JUCE, FFmpeg, FFTW, "
          "libsndfile, RtMidi, Rubber Band, soxr and TagLib."),
      {Dialogs::tr("Close")});
}

}  // namespace unbraid
