#include "ui/editor_actions.h"

#include "ui/theme.h"

namespace unbraid {

QAction* make_action(QObject* owner, const QString& text, const QList<QKeySequence>& keys,
                     const char* symbol_name) {
  auto* const action = new QAction(symbol_name != nullptr ? symbol(symbol_name) : QIcon(), text, owner);
  action->setShortcuts(keys);
  action->setIconVisibleInMenu(false);
  return action;
}

EditorActions::EditorActions(QWidget* editor)
    : play(make_action(editor, tr("&Play or Pause"), {Qt::Key_Space})),
      rewind(make_action(editor, tr("Go to &Start"), {Qt::Key_Home}, "rewind")),
      loop(make_action(editor, tr("&Loop"), {Qt::Key_L}, "loop")),
      original(make_action(editor, tr("Hear the &Original"), {Qt::Key_B})),
      zoom_in(make_action(editor, tr("Zoom &In"), {Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn},
                          "zoom-in")),
      zoom_out(make_action(editor, tr("Zoom &Out"), {Qt::Key_Minus, QKeySequence::ZoomOut}, "zoom-out")),
      zoom_fit(make_action(editor, tr("Show the &Whole Song"), {Qt::Key_0}, "zoom-fit")),
      zoom_selection(make_action(editor, tr("&Zoom to Selection"), {Qt::Key_Z})),
      mute(make_action(editor, tr("&Mute Lane"), {Qt::Key_M})),
      solo(make_action(editor, tr("Solo La&ne"), {Qt::Key_S})),
      spectrogram(make_action(editor, tr("Waveform or &Spectrogram"), {Qt::Key_V})),
      taller(make_action(editor, tr("&Taller Lane"), {Qt::CTRL | Qt::Key_Down})),
      shorter(make_action(editor, tr("Sho&rter Lane"), {Qt::CTRL | Qt::Key_Up})),
      zoom_in_frequency(make_action(editor, tr("Zoom In on &Frequencies"), {Qt::SHIFT | Qt::Key_Up})),
      zoom_out_frequency(make_action(editor, tr("Zoom Out of Fre&quencies"), {Qt::SHIFT | Qt::Key_Down})),
      even_heights(make_action(editor, tr("Reset the Lanes' &Heights"))),
      repairs(make_action(editor, tr("List of Re&pairs"), {Qt::Key_R}, "repairs")),
      select_all(make_action(editor, tr("Select &All"), {QKeySequence::SelectAll})),
      select_from(make_action(editor, tr("Select from Playhead"), {Qt::Key_I})),
      select_to(make_action(editor, tr("Select to Playhead"), {Qt::Key_O})),
      deselect(make_action(editor, tr("&Deselect"), {Qt::Key_Escape})),
      audition(make_action(editor, tr("Audi&tion"), {Qt::SHIFT | Qt::Key_Space}, "listen")),
      loop_selection(make_action(editor, tr("&Loop Selection"), {Qt::SHIFT | Qt::Key_L})),
      silence(make_action(editor, tr("&Silence"), {Qt::Key_Delete, Qt::Key_Backspace}, "silence")),
      gain(make_action(editor, tr("Apply &Gain"), {Qt::Key_G})),
      fade_in(make_action(editor, tr("Fade &In"), {Qt::Key_F}, "fade-in")),
      fade_out(make_action(editor, tr("Fade &Out"), {Qt::SHIFT | Qt::Key_F}, "fade-out")),
      export_selection(
          make_action(editor, tr("E&xport Selection…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_E}, "export")),
      move_to(new QMenu(tr("&Move To"), editor)),
      all(new QActionGroup(editor)) {
  loop->setCheckable(true);
  original->setCheckable(true);
  repairs->setCheckable(true);
  original->setIconText(tr("A/B Original"));
  original->setToolTip(tr("Hear the original, with no edits and no mixer"));
  audition->setToolTip(tr("Hear only the selection"));
  gain->setIconText(tr("Gain"));
  gain->setToolTip(tr("Change the selection's level by this much"));
  all->setExclusive(false);
  for (QAction* const action : editor->findChildren<QAction*>(Qt::FindDirectChildrenOnly))
    all->addAction(action);
  all->addAction(move_to->menuAction());
  for (QAction* const action : {play, rewind, loop}) all->removeAction(action);
}

void EditorActions::add_selection_commands(QMenu& menu) const {
  menu.addMenu(move_to);
  menu.addActions({silence, gain, fade_in, fade_out});
  menu.addSeparator();
  menu.addActions({audition, loop_selection, export_selection});
}

void EditorActions::set_available(bool in_editor, bool with_song) const {
  all->setEnabled(in_editor);
  for (QAction* const action : {play, rewind, loop}) action->setEnabled(with_song);
  // On other pages, that key goes to the top of a list.
  rewind->setShortcut(in_editor ? QKeySequence(Qt::Key_Home) : QKeySequence());
}

void EditorActions::enable_selection_commands(bool selected) const {
  for (QAction* const action : {deselect, zoom_selection, audition, loop_selection, silence, gain, fade_in,
                                fade_out, export_selection})
    action->setEnabled(selected);
}

}  // namespace unbraid
