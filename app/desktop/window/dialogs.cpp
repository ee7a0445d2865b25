#include "app/desktop/window/dialogs.h"

#include <QCoreApplication>

#include "dsp/base/version.h"
#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {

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

void show_about(QWidget* parent) {
  ask(parent, QCoreApplication::translate("About", "Unbraid %1").arg(to_qt(version())),
      QCoreApplication::translate(
          "About",
          "Splits a song into its stems, on your own computer.\n\nFree software under the GNU General "
          "Public License, version 3 or later, with no warranty. Built with Qt, JUCE, FFmpeg, FFTW, "
          "libsndfile, Rubber Band, soxr and TagLib."),
      {QCoreApplication::translate("About", "Close")});
}

}  // namespace unbraid
