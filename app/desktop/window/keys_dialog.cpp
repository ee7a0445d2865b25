#include "app/desktop/window/keys_dialog.h"

#include <QCoreApplication>
#include <QMainWindow>
#include <QMenuBar>

#include "app/desktop/window/dialogs.h"
#include "ui/controls.h"
#include "ui/queue_view.h"

namespace unbraid {
namespace {

struct Keys {
  Q_DECLARE_TR_FUNCTIONS(Keys)
};

struct KeyGroup {
  QString title;
  QList<std::pair<QString, QString>> lines;  // a command and its keys
};

KeyGroup group_of(const QString& title, const QList<QAction*>& actions) {
  KeyGroup group{title};
  for (const QAction* const action : actions) {
    const QString name = QString(action->text()).remove('&').remove(u'…');
    const bool names_its_step = action->shortcut() == QKeySequence::Undo || name.startsWith(Keys::tr("Redo"));
    if (!action->shortcut().isEmpty())
      group.lines.append({names_its_step ? name.section(' ', 0, 0) : name,
                          action->shortcut().toString(QKeySequence::NativeText)});
  }
  return group;
}

QList<KeyGroup> key_groups(const QMainWindow& window) {
  QList<KeyGroup> groups;
  for (const QAction* const title : window.menuBar()->actions()) {
    if (const QMenu* const menu = QMenu::menuInAction(title))
      groups << group_of(title->iconText(), menu->actions());
  }
  groups << KeyGroup{Keys::tr("Lanes"),
                     {{Keys::tr("Move the Playhead"), Keys::tr("Left, Right")},
                      {Keys::tr("Move It Finely"), Keys::tr("Ctrl+Left, Right")},
                      {Keys::tr("Select"), Keys::tr("Shift+Left, Right")},
                      {Keys::tr("Go to Another Lane"), Keys::tr("Up, Down")},
                      {Keys::tr("Move the Selection to a Stem"), Keys::tr("1 to 9")},
                      {Keys::tr("Zoom, or Scroll"), Keys::tr("Wheel, Shift+Wheel")},
                      {Keys::tr("Zoom a Spectrogram"), Keys::tr("Ctrl+Wheel")},
                      {Keys::tr("Scroll a Spectrogram"), Keys::tr("Ctrl+Shift+Wheel")}}};
  if (const auto* const queue = window.findChild<QueueView*>())
    groups << group_of(Keys::tr("Batch"), queue->focusProxy()->actions());
  groups.removeIf([](const KeyGroup& group) { return group.lines.isEmpty(); });
  return groups;
}

QWidget* make_key_group(const KeyGroup& group) {
  QBoxLayout* const lines = column({make_label(group.title.toUpper(), "caption")}, 3, {0, 0, 0, 12});
  for (const auto& [command, keys] : group.lines)
    lines->addLayout(row({new ElidedLabel(command), Stretch{}, make_label(keys, "dim")}));
  return make_panel(nullptr, lines);
}

}  // namespace

void show_keys(QMainWindow& window) {
  constexpr int kColumns = 3;
  constexpr int kWidth = 1000;
  std::array<QBoxLayout*, kColumns> columns{};
  std::array<qsizetype, kColumns> lengths{};
  QBoxLayout* const table = row({}, 36, {0, 0, 12, 0});
  for (QBoxLayout*& each : columns) {
    each = column({Stretch{}}, 0);
    table->addLayout(each, 1);
  }
  for (const KeyGroup& group : key_groups(window)) {
    const auto shortest = std::ranges::min_element(lengths) - lengths.begin();
    columns[shortest]->insertWidget(columns[shortest]->count() - 1, make_key_group(group));
    lengths[shortest] += group.lines.size() + 2;
  }
  QDialog dialog(&window);
  QWidget* const list = make_scrolling(table);
  list->setFixedSize(kWidth, std::max(window.height() - 170, 300));
  list->setAccessibleName(Keys::tr("The keys"));
  list->setFocusPolicy(Qt::StrongFocus);
  QPushButton* const close = make_button(Keys::tr("Close"));
  QObject::connect(close, &QPushButton::clicked, &dialog, &QDialog::accept);
  lay_out_dialog(dialog, Keys::tr("Keys"), column({list}), {close}, kWidth);
  list->setFocus();
  dialog.exec();
}

}  // namespace unbraid
