#pragma once

#include <QDialog>
#include <QStringList>

class QPushButton;

namespace unbraid {

/// Gives `dialog` its title, and `content` above a line of `buttons`, of which the last is the default.
void lay_out_dialog(QDialog& dialog, const QString& title, QLayout* content,
                    const QList<QPushButton*>& buttons, int width);

/// Returns the index of the answer that was picked. The last is the default, and closing picks the first.
int ask(QWidget* parent, const QString& question, const QString& explanation, const QStringList& answers);

void show_about(QWidget* parent);

}  // namespace unbraid
