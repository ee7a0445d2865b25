#pragma once

#include <QFormLayout>
#include <QWidget>
#include <filesystem>

class QLineEdit;

namespace unbraid {

/// Labelled rows under captions.
class Form final : public QFormLayout {
 public:
  explicit Form(QWidget* owner = nullptr);

  void add_caption(const QString& text);
  void add(const QString& label, QWidget* field);
};

/// A folder that can be typed or browsed for.
class FolderField final : public QWidget {
  Q_OBJECT

 public:
  explicit FolderField(const QString& name);

  /// Absolute, or empty. What is typed starts from the home folder.
  std::filesystem::path folder() const;
  void set_folder(const std::filesystem::path& folder);

 signals:
  void changed();

 private:
  QLineEdit* text_;
};

}  // namespace unbraid
