#include "ui/beat_menu.h"

#include <QActionGroup>

#include "ui/editor_actions.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

QAction* make_switch(QObject* owner, const QString& text, const QString& tip,
                     const QList<QKeySequence>& keys = {}, bool on = false) {
  QAction* const action = make_action(owner, text, keys);
  action->setToolTip(tip);
  action->setCheckable(true);
  action->setChecked(on);
  return action;
}

void tick_only(const QActionGroup& group, const QVariant& data) {
  for (QAction* const action : group.actions()) action->setChecked(action->data() == data);
}

}  // namespace

BeatMenu::BeatMenu(QWidget* parent)
    : QMenu(tr("&Beats"), parent),
      click(make_switch(this, tr("&Click"), tr("Hear a click on every beat"), {Qt::Key_Q})),
      count_in(make_switch(this, tr("Count-&in"), tr("Hear a bar of clicks before the music"),
                           {Qt::SHIFT | Qt::Key_Q})),
      trainer(make_switch(this, tr("Speed T&rainer"), tr("Play each pass of the loop a little faster"),
                          {Qt::SHIFT | Qt::Key_P})),
      snap(make_switch(this, tr("&Snap"), tr("Snap to bars and beats, unless Ctrl is held"), {Qt::Key_X},
                       true)),
      bar_ruler(make_switch(this, tr("Ruler in &Bars"), {}, {}, true)),
      chords(make_switch(this, tr("Show C&hords"), {}, {}, true)),
      halve(make_action(this, tr("Hal&ve the Tempo"))),
      twice(make_action(this, tr("&Double the Tempo"))),
      tap(make_action(this, tr("Ta&p the Tempo"), {Qt::Key_P})),
      type_tempo(make_action(this, tr("&Type the Tempo…"))),
      bar_line_here(make_action(this, tr("Start a Bar at the P&layhead"), {Qt::Key_D})),
      beat_here(make_action(this, tr("Move the Beats &onto the Playhead"), {Qt::SHIFT | Qt::Key_D})),
      forget(make_action(this, tr("&Forget the Corrections"))),
      meters_(new QActionGroup(this)),
      keys_(new QActionGroup(this)),
      corrections_(new QMenu(this)) {
  trainer->setIconText(tr("Trainer"));
  tap->setAutoRepeat(false);
  corrections_->addActions({halve, twice, tap, type_tempo});
  corrections_->addSeparator();
  corrections_->addActions({bar_line_here, beat_here});
  corrections_->addMenu(make_meter_menu());
  corrections_->addMenu(make_key_menu());
  corrections_->addSeparator();
  corrections_->addAction(forget);

  addActions({click, count_in, trainer});
  addSeparator();
  addActions({snap, bar_ruler, chords});
  addSeparator();
  addActions(corrections_->actions());
}

QMenu* BeatMenu::make_meter_menu() {
  auto* const menu = new QMenu(tr("Beats in &a Bar"), this);
  meters_->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  for (const int meter : {2, 3, 4, 5, 6, 7, 9, 12}) {
    QAction* const action =
        menu->addAction(QString::number(meter), this, [this, meter] { emit meter_chosen(meter); });
    action->setCheckable(true);
    action->setData(meter);
    meters_->addAction(action);
  }
  return menu;
}

QMenu* BeatMenu::make_key_menu() {
  auto* const menu = new QMenu(tr("The Song's Own &Key"), this);
  keys_->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
  for (const auto& [mode, name] : {std::pair{Mode::major, tr("Ma&jor")}, {Mode::minor, tr("Mi&nor")}}) {
    QMenu* const of_mode = menu->addMenu(name);
    for (int tonic = 0; tonic < kPitchClasses; ++tonic) {
      const Key key{tonic, mode};
      QAction* const action =
          of_mode->addAction(to_qt(key.name()), this, [this, key] { emit key_chosen(key); });
      action->setCheckable(true);
      action->setData(action->text());
      keys_->addAction(action);
    }
  }
  return menu;
}

void BeatMenu::show_music(const BeatGrid& grid, std::optional<Key> key, bool corrected) {
  for (QAction* const action : {click, count_in, snap, halve, twice, bar_line_here, beat_here})
    action->setEnabled(!grid.empty());
  meters_->setEnabled(!grid.empty());
  tick_only(*meters_, grid.empty() ? 0 : grid.meter);
  tick_only(*keys_, key ? to_qt(key->name()) : QString());
  forget->setEnabled(corrected);
}

}  // namespace unbraid
