#include "ui/form.h"

#include <QDir>
#include <QFileDialog>
#include <QLineEdit>

#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {

Form::Form(QWidget* owner) : QFormLayout(owner) {
  setContentsMargins({});
  setHorizontalSpacing(10);
  setVerticalSpacing(7);
  setFieldGrowthPolicy(AllNonFixedFieldsGrow);
}

void Form::add_caption(const QString& text) {
  QLabel* const caption = make_label(text, "caption");
  caption->setContentsMargins(0, rowCount() == 0 ? 0 : 10, 0, 0);
  addRow(caption);
}

void Form::add(const QString& label, QWidget* field) {
  QLabel* const name = make_label(label, "dim");
  name->setFixedWidth(92);
  name->setBuddy(field);
  if (qobject_cast<QComboBox*>(field) != nullptr)
    field->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  addRow(name, field);
}

FolderField::FolderField(const QString& name) : text_(new QLineEdit) {
  text_->setAccessibleName(name);
  QPushButton* const browse = make_tool("folder", tr("Browse…"));
  setLayout(row({text_, browse}, 4));
  setFocusProxy(text_);
  connect(text_, &QLineEdit::textChanged, this, &FolderField::changed);
  connect(browse, &QPushButton::clicked, this, [this, name] {
    const QString chosen = QFileDialog::getExistingDirectory(this, name, path_text(folder()));
    if (!chosen.isEmpty()) set_folder(to_path(chosen));
  });
}

std::filesystem::path FolderField::folder() const {
  const QString text = text_->text();
  if (text.trimmed().isEmpty()) return {};
  const bool from_home = text == "~" || text.startsWith("~/");
  return to_path(QDir::cleanPath(QDir::home().absoluteFilePath(from_home ? '.' + text.mid(1) : text)));
}

void FolderField::set_folder(const std::filesystem::path& folder) {
  text_->setText(short_path_text(folder));
}

}  // namespace unbraid
