#pragma once

#include <QTimer>

#include "app/desktop/remote/foot_switch.h"
#include "app/desktop/remote/midi_input.h"
#include "app/desktop/window/section_controller.h"

namespace unbraid {

/// Works the transport for someone whose hands are busy or whose window is behind another: by media keys, the
/// desktop's media controls and a MIDI foot switch.
class RemoteControl final : public QObject {
  Q_OBJECT

 public:
  struct Command {
    std::string id;  // as stored
    QString title;
    std::function<void()> act;
  };

  RemoteControl(Session& session, Transport& transport, SectionController& sections, EditorView& view,
                NoticeArea& notices, QWidget* window);

  /// Those that a pedal can be given.
  const std::vector<Command>& commands() const { return commands_; }
  /// It does nothing while no song is open, unless it moves on to another.
  void perform(const std::string& id);
  void skip(double seconds);
  /// Adds those that have no other place in the menus.
  void add_commands_to(QMenu& menu);

  const PedalMap& pedals() const { return pedals_; }
  /// With no `pedal`, the command has none. A pedal works one command.
  void assign(const std::string& id, const std::optional<Pedal>& pedal);
  /// Meanwhile every device is listened to, and a press only sends `pressed`.
  void set_learning(bool learning);
  /// One message from a MIDI device.
  void receive(const std::string& device, const std::vector<std::uint8_t>& message);

 signals:
  void pressed(const unbraid::Pedal& pedal);
  /// The devices that are listened to, after each search for them.
  void devices_found(const QStringList& names);
  void next_song_requested();
  void previous_song_requested();

 private:
  void make_commands(SectionController& sections);
  void add_media_keys();
  void seek(Frame position);
  void change_speed(double step);
  void find_devices();

  Session& session_;
  Transport& transport_;
  EditorView& view_;
  NoticeArea& notices_;
  QWidget* window_;
  std::vector<Command> commands_;
  PedalMap pedals_;
  bool pedals_readable_ = true;
  bool learning_ = false;
  PressDetector presses_;
  QTimer device_timer_;
  std::unique_ptr<QObject> desktop_controls_;
  std::optional<MidiInput> midi_;
};

}  // namespace unbraid
