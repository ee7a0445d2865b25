#include "ui/set_panel.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>

#include "ui/controls.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

QString entry_heading(const EntryRow& entry) {
  return entry.note.isEmpty() ? entry.title : entry.note + "  ·  " + entry.title;
}

void paint_entry(QPainter& painter, const QRect& cell, const EntryRow& entry, qsizetype number) {
  constexpr int kNumberWidth = 28;
  constexpr int kStateWidth = 96;
  if (entry.is_playing) {
    symbol("play", &Theme::accent).paint(&painter, cell.left() - 3, cell.center().y() - 8, 18, 18);
  } else {
    draw_cell_text(painter, cell, QString::number(number), &Theme::text_dim);
  }
  const QRect lines = cell.adjusted(kNumberWidth, 6, -8, -6);
  const QRect upper = lines.adjusted(0, 0, 0, -lines.height() / 2);
  const QRect lower = lines.adjusted(0, lines.height() / 2, 0, 0);
  draw_cell_text(painter, upper.adjusted(0, 0, -kStateWidth / 2, 0), entry_heading(entry),
                 entry.is_playing ? &Theme::accent : &Theme::text);
  draw_cell_text(painter, upper, entry.length, &Theme::text_dim, 13, Qt::AlignRight);
  draw_cell_text(painter, lower.adjusted(0, 0, -kStateWidth, 0), entry.details, &Theme::text_dim, 11);
  draw_cell_text(painter, lower, entry.state, entry.state_colour, 11, Qt::AlignRight);
}

}  // namespace

SetPanel::SetPanel()
    : list_(new IdList(tr("Songs of the set list"),
                       {.headers = {tr("SONG")},
                        .height = 48,
                        .text =
                            [this](IdList::Id id, int /*column*/) {
                              const EntryRow& entry = rows_[id];
                              return QStringList{entry_heading(entry), entry.details, entry.state}.join(", ");
                            },
                        .tooltip = [this](IdList::Id id) { return rows_[id].tooltip; },
                        .paint =
                            [this](QPainter& painter, QRect cell, IdList::Id id, int /*column*/) {
                              const IdList::Ids& ids = list_->ids();
                              paint_entry(painter, cell, rows_[id],
                                          std::ranges::find(ids, id) - ids.begin() + 1);
                            }})) {
  set_role(this, "side");
  setFixedWidth(400);
  list_->setHeaderHidden(true);
  list_->setDragDropMode(QAbstractItemView::DragDrop);
  list_->set_placeholder(
      tr("Drag songs here to make a set list. They are separated ahead of time, and play one "
         "after another at the same loudness."));
  connect(list_, &IdList::opened, this, &SetPanel::play_requested);
  connect(list_, &IdList::selection_changed, this, &SetPanel::show_settings);
  connect(list_, &IdList::dropped, this,
          [this](const IdList::Ids& ids, bool own, std::optional<IdList::Id> before) {
            own ? emit move_requested(before) : emit insert_requested(ids, before);
          });
  setLayout(column({make_chooser(), list_, make_settings(), make_foot()}, 0, {1, 0, 0, 0}));
  show_settings();
}

QWidget* SetPanel::make_chooser() {
  sets_ = make_combo(tr("Set list"));
  sets_->setPlaceholderText(tr("No set list yet"));
  sets_->setFocusPolicy(Qt::TabFocus);
  connect(sets_, &QComboBox::activated, this, [this](int index) { emit set_chosen(choices_[index].id); });
  QPushButton* const create = make_tool("add", tr("New set list"));
  connect(create, &QPushButton::clicked, this, &SetPanel::create_requested);

  auto* const menu = new QMenu(this);
  menu->addAction(tr("&Rename…"), this, &SetPanel::rename_requested);
  menu->addAction(tr("D&uplicate…"), this, &SetPanel::duplicate_requested);
  menu->addAction(tr("&Delete…"), this, &SetPanel::delete_requested);
  menu->addSeparator();
  waits_ = menu->addAction(tr("&Wait for Play Before Each Song"), this, &SetPanel::waits_changed);
  waits_->setCheckable(true);
  more_ = make_tool("more", tr("More for this set list"));
  connect(more_, &QPushButton::clicked, this,
          [this, menu] { menu->popup(more_->mapToGlobal(more_->rect().bottomLeft())); });

  QBoxLayout* const line = row({sets_, 6, create, more_}, 2, {16, 0, 12, 0});
  line->setStretch(0, 1);
  QWidget* const panel = make_panel("bar-above", line);
  panel->setFixedHeight(52);
  return panel;
}

QLayout* SetPanel::make_commands() {
  const auto add = [this](const QString& text, const QList<QKeySequence>& keys, const char* symbol_name,
                          auto act) {
    QAction* const action = list_->add_command(text, keys, symbol_name);
    connect(action, &QAction::triggered, this, act);
    return action;
  };
  add(tr("Play from Here"), {}, nullptr, [this] { emit play_requested(list_->selected().front()); });
  QAction* const up = add(tr("Move Up"), {Qt::ALT | Qt::Key_Up}, "up", [this] { step_selected(-1); });
  QAction* const down = add(tr("Move Down"), {Qt::ALT | Qt::Key_Down}, "down", [this] { step_selected(1); });
  QAction* const remove =
      add(tr("Take Out of the Set"), {Qt::Key_Delete}, "remove", [this] { emit remove_requested(); });
  return row(
      {make_action_button(up, "tool"), make_action_button(down, "tool"), make_action_button(remove, "tool")},
      0);
}

QWidget* SetPanel::make_settings() {
  key_ = make_number(tr("Key in this set"), -12, 12, 0, tr(" st"));
  speed_ = make_number(tr("Speed in this set"), 50, 150, 0, tr("%"));
  for (QDoubleSpinBox* const number : {key_, speed_}) number->setFixedWidth(74);
  mix_ = make_combo(tr("Mix in this set"));
  mix_->setPlaceholderText(tr("Custom mix"));
  mix_->setFocusPolicy(Qt::TabFocus);
  reset_ = make_tool("retry", tr("Use the song's own key, speed and mix"));
  note_ = new QLineEdit;
  note_->setAccessibleName(tr("Note"));
  note_->setPlaceholderText(tr("Singer, or a note"));
  note_->setMaxLength(80);

  connect(key_, &QDoubleSpinBox::valueChanged, this, &SetPanel::semitones_changed);
  connect(speed_, &QDoubleSpinBox::valueChanged, this,
          [this](double percent) { emit speed_changed(percent / 100); });
  connect(mix_, &QComboBox::activated, this,
          [this](int index) { emit strips_changed(Strips(presets_[index].strips)); });
  connect(reset_, &QPushButton::clicked, this, &SetPanel::reset_requested);
  connect(note_, &QLineEdit::textEdited, this,
          [this](const QString& text) { emit note_changed(noted_, text.simplified()); });

  QBoxLayout* const sound = row({make_label(tr("KEY"), "caption"), key_, 4, speed_, 4, mix_, reset_}, 4);
  sound->setStretchFactor(mix_, 1);
  settings_ = make_panel("bar-below", column({sound, row({note_, make_commands()}, 4)}, 8, {16, 10, 12, 10}));
  return settings_;
}

QWidget* SetPanel::make_foot() {
  summary_ = new ElidedLabel({}, "dim");
  export_ = make_button(tr("Export set…"));
  play_ = make_button(tr("Play set"), "primary");
  connect(export_, &QPushButton::clicked, this, &SetPanel::export_requested);
  connect(play_, &QPushButton::clicked, this, [this] {
    list_->setFocus();  // from the note, which would take Space as text
    emit play_requested(list_->ids().front());
  });
  QWidget* const panel =
      make_panel("bar-below", row({summary_, Stretch{}, export_, play_}, 8, {16, 0, 12, 0}));
  panel->setFixedHeight(52);
  return panel;
}

void SetPanel::step_selected(int places) {
  const IdList::Ids& ids = list_->ids();
  const IdList::Ids chosen = list_->selected();
  const auto index = std::ranges::find(ids, places < 0 ? chosen.front() : chosen.back()) - ids.begin();
  const auto before = std::max<std::ptrdiff_t>(index + (places < 0 ? places : places + 1), 0);
  emit move_requested(before < std::ssize(ids) ? std::optional(ids[before]) : std::nullopt);
}

void SetPanel::keyPressEvent(QKeyEvent* event) {
  // Enter in a field comes here once the field has its value.
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) return list_->setFocus();
  event->ignore();
}

void SetPanel::edit_note() {
  note_->setFocus();
}

void SetPanel::show_sets(const std::vector<Choice>& sets, std::optional<IdList::Id> chosen, bool waits) {
  if (sets != choices_) {
    choices_ = sets;
    sets_->clear();
    for (const Choice& set : sets) sets_->addItem(set.name, qlonglong{set.id});
  }
  sets_->setCurrentIndex(chosen ? sets_->findData(qlonglong{*chosen}) : -1);
  sets_->setEnabled(!sets.empty());
  more_->setEnabled(chosen.has_value());
  waits_->setChecked(waits);
}

void SetPanel::show_entries(const std::vector<EntryRow>& entries, const QString& summary) {
  IdList::Ids ids;
  rows_.clear();
  for (const EntryRow& entry : entries) {
    ids.push_back(entry.id);
    rows_[entry.id] = entry;
  }
  list_->set_ids(std::move(ids));
  summary_->setText(summary);
  play_->setEnabled(!entries.empty());
  export_->setEnabled(!entries.empty());
  show_settings();
}

void SetPanel::show_settings() {
  const IdList::Ids chosen = list_->selected();
  settings_->setVisible(!chosen.empty());
  if (chosen.empty()) return;
  const EntryRow& first = rows_[chosen.front()];
  show_value(key_, std::round(first.semitones));
  show_value(speed_, std::round(first.speed * 100));
  if (!std::ranges::equal(presets_, first.presets, {}, &MixPreset::name, &MixPreset::name)) {
    presets_ = first.presets;
    mix_->clear();
    for (const MixPreset& preset : presets_) mix_->addItem(preset_label(preset));
  }
  const auto preset = std::ranges::find(presets_, first.strips, &MixPreset::strips);
  if (!mix_->view()->isVisible())
    mix_->setCurrentIndex(preset == presets_.end() ? -1 : static_cast<int>(preset - presets_.begin()));
  reset_->setEnabled(
      std::ranges::any_of(chosen, [this](IdList::Id id) { return rows_[id].differs_from_song; }));
  if (noted_ != first.id || !note_->hasFocus()) note_->setText(first.note);
  noted_ = first.id;
  note_->setEnabled(chosen.size() == 1);
}

}  // namespace unbraid
