#pragma once

#include <QMenu>

#include "app/desktop/window/transport.h"

namespace unbraid {

class CueLane;
class EditorView;

/// The open song's sections and named loops: their lanes, their commands, and the jumps between them.
class SectionController final : public QObject {
  Q_OBJECT

 public:
  /// These work on every page while a song is open.
  struct Commands {
    QAction *previous_section, *next_section, *loop_section, *previous_loop, *next_loop;
  };

  SectionController(Session& session, Transport& transport, EditorView& view);

  const Commands& commands() const { return commands_; }
  void add_commands_to(QMenu& menu) const;
  void mark_playhead();

 private:
  void make_commands();
  void make_section_row();
  void make_loop_row();
  void show_cues();

  Frame playhead() const;
  int current_section() const;
  int current_loop() const;
  void jump_to(Frame frame);
  void play_loop(FrameRange range);

  void mark(Frame frame);
  void use_file_marks();
  void step_section(int direction);
  void rename_section(int index);
  void remove_section(int index);
  void show_section_menu(int index, Frame frame, QPoint position);

  void name_loop(FrameRange range);
  void step_loop(int direction);
  void remove_loop(int index);
  void show_loop_menu(int index, QPoint position);

  Session& session_;
  Transport& transport_;
  EditorView& view_;
  Commands commands_{};
  QAction* mark_ = nullptr;
  QAction* rename_section_ = nullptr;
  QAction* remove_section_ = nullptr;
  QAction* use_file_marks_ = nullptr;
  QAction* name_loop_ = nullptr;
  QAction* remove_loop_ = nullptr;
  CueLane* sections_ = nullptr;
  CueLane* loops_ = nullptr;
  QWidget* loop_row_ = nullptr;
};

}  // namespace unbraid
