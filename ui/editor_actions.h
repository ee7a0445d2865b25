#pragma once

#include <QAction>
#include <QActionGroup>
#include <QCoreApplication>
#include <QMenu>

namespace unbraid {

/// An action with a shortcut and a symbol, which menus leave out.
QAction* make_action(QObject* owner, const QString& text, const QList<QKeySequence>& keys = {},
                     const char* symbol_name = nullptr);

/// The editor's commands, shared by its buttons and the window's menus.
struct EditorActions {
  Q_DECLARE_TR_FUNCTIONS(EditorActions)

 public:
  explicit EditorActions(QWidget* editor);

  QAction *play, *rewind, *loop, *original;
  QAction *zoom_in, *zoom_out, *zoom_fit, *zoom_selection;
  QAction *mute, *solo, *spectrogram;                                  // of the current lane
  QAction *taller, *shorter, *zoom_in_frequency, *zoom_out_frequency;  // likewise
  QAction *even_heights, *repairs;
  QAction *select_all, *select_from, *select_to, *deselect;
  QAction *audition, *loop_selection, *silence, *gain, *fade_in, *fade_out, *export_selection;
  QMenu* move_to;  // an entry for each stem

  /// Those that work on a selection.
  void add_selection_commands(QMenu& menu) const;
  void enable_selection_commands(bool selected) const;
  /// While the editor is not shown, none is enabled.
  void set_available(bool in_editor, bool with_song) const;

  QActionGroup* all;
};

}  // namespace unbraid
