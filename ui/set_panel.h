#pragma once

#include <QHash>

#include "dsp/mix/presets.h"
#include "ui/id_list.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace unbraid {

struct EntryRow {
  IdList::Id id = 0;
  QString title;
  QString note;
  QString details;  // its key, speed and mix in words
  QString length;
  QString state;
  ThemeColour state_colour = &Theme::text_dim;
  QString tooltip;
  bool is_playing = false;

  double semitones = 0;
  double speed = 1;
  Strips strips;
  std::vector<MixPreset> presets;
  bool differs_from_song = false;
};

/// The side of the Library page: the choice of a set list, its songs, and the settings of those that are
/// selected.
class SetPanel final : public QWidget {
  Q_OBJECT

 public:
  struct Choice {
    IdList::Id id = 0;
    QString name;

    bool operator==(const Choice&) const = default;
  };

  SetPanel();

  IdList& list() { return *list_; }
  /// Gives the focus to the note of the entry that is selected.
  void edit_note();
  void show_sets(const std::vector<Choice>& sets, std::optional<IdList::Id> chosen, bool waits);
  void show_entries(const std::vector<EntryRow>& entries, const QString& summary);

 signals:
  void set_chosen(std::int64_t set);
  void create_requested();
  void rename_requested();
  void duplicate_requested();
  void delete_requested();
  void waits_changed(bool waits);
  void play_requested(std::int64_t entry);
  void export_requested();

  void insert_requested(const std::vector<std::int64_t>& songs, std::optional<std::int64_t> before);
  // These are of the entries that are selected.
  void move_requested(std::optional<std::int64_t> before);
  void remove_requested();
  void semitones_changed(double semitones);
  void speed_changed(double speed);
  void strips_changed(const unbraid::Strips& strips);
  void reset_requested();

  void note_changed(std::int64_t entry, const QString& note);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  QWidget* make_chooser();
  QLayout* make_commands();
  QWidget* make_settings();
  QWidget* make_foot();
  void step_selected(int places);
  void show_settings();

  IdList* list_;
  QHash<IdList::Id, EntryRow> rows_;
  std::vector<Choice> choices_;
  std::vector<MixPreset> presets_;  // as `mix_` lists them
  IdList::Id noted_ = 0;            // whose note is in `note_`

  QComboBox* sets_ = nullptr;
  QPushButton* more_ = nullptr;
  QAction* waits_ = nullptr;
  QWidget* settings_ = nullptr;
  QDoubleSpinBox* key_ = nullptr;
  QDoubleSpinBox* speed_ = nullptr;
  QComboBox* mix_ = nullptr;
  QLineEdit* note_ = nullptr;
  QPushButton* reset_ = nullptr;
  QLabel* summary_ = nullptr;
  QPushButton* play_ = nullptr;
  QPushButton* export_ = nullptr;
};

}  // namespace unbraid
