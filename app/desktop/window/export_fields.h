#pragma once

#include <QWidget>

#include "app/engine/export/export.h"
#include "ui/form.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace unbraid {

class MusicFields;

/// The rows that choose ExportOptions, for the editor's export and for the batch. Its owner adds them to a
/// form a group at a time, with rows of its own between.
class ExportFields final : public QObject {
  Q_OBJECT

 public:
  ExportFields(Form& form, QObject* owner);

  /// Each is called once, before anything below.
  void add_content_rows(const QString& mix_label);
  void add_format_rows();
  void add_name_rows();
  /// The form may be another, beside the first.
  void add_music_rows(Form& form);

  void set_stems(const StemLayout& layout);
  /// Whether the user has ticked or unticked any.
  bool are_stems_chosen() const { return stems_chosen_; }
  void tick_stems(const std::vector<std::string>& stems);
  void set_options(const ExportOptions& options);
  /// Throws an Error that says what is missing. `mix_title` names the file of a mix.
  ExportOptions options(const std::string& mix_title) const;
  bool is_mix() const;
  bool is_ni_stems() const;
  void offer_video(bool offered);

  /// Shows the names that `make_names` gives, or else its failure. Returns whether it succeeded.
  bool show_preview(const std::function<std::vector<std::filesystem::path>()>& make_names);

 signals:
  void changed();

 private:
  QComboBox* add_combo(const QString& label, const QStringList& items);
  void show_rows();

  Form& form_;
  StemLayout layout_;
  std::vector<std::string> stems_;  // parents too
  bool stems_chosen_ = false;
  bool video_offered_ = true;
  QComboBox* content_ = nullptr;
  QWidget* stem_boxes_ = nullptr;
  QComboBox* lead_stem_ = nullptr;
  QComboBox* other_method_ = nullptr;
  QComboBox* format_ = nullptr;
  QComboBox* depth_ = nullptr;
  QComboBox* bitrate_ = nullptr;
  QComboBox* mp3_preset_ = nullptr;
  QComboBox* clip_mode_ = nullptr;
  QCheckBox* keep_video_ = nullptr;
  QLineEdit* name_ = nullptr;
  QLabel* preview_ = nullptr;
  MusicFields* music_ = nullptr;  // none if its rows were not added
};

}  // namespace unbraid
