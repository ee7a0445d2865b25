#pragma once

#include <QDialog>
#include <QStringList>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

class QPushButton;

namespace unbraid {

/// Gives `dialog` its title, and `content` above a line of `buttons`, of which the last is the default.
void lay_out_dialog(QDialog& dialog, const QString& title, QLayout* content,
                    const QList<QPushButton*>& buttons, int width);

/// Returns the index of the answer that was picked. The last is the default, and closing picks the first.
int ask(QWidget* parent, const QString& question, const QString& explanation, const QStringList& answers);

/// Empty if the user cancels.
QString ask_for_text(QWidget* parent, const QString& title, const QString& label, const QString& text);

/// One of the audio tracks that are described, from 0. None if the user cancels.
std::optional<int> ask_for_track(QWidget* parent, const std::vector<std::string>& tracks, int current);

/// Empty if the user cancels. The file gets the extension of `proposal`, so it is never a song.
std::filesystem::path ask_where_to_save(QWidget* parent, const QString& title,
                                        const std::filesystem::path& proposal, const QString& filters,
                                        QString* chosen_filter = nullptr);

/// Opens the system's file manager on the folder that holds `file`.
void show_in_folder(const std::filesystem::path& file);

/// For a file dialog.
QString media_filter(bool with_projects);

void show_about(QWidget* parent);

}  // namespace unbraid
