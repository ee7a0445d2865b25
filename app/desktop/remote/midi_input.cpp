#include "app/desktop/remote/midi_input.h"

#include <RtMidi.h>

#include "dsp/base/error.h"

namespace unbraid {
namespace {

constexpr const char* kMidiClient = "Unbraid";

/// Without the numbers that ALSA and Windows put after it, which change when it is plugged in again.
std::string lasting_name(const std::string& port) {
  const std::size_t space = port.rfind(' ');
  const bool numbered =
      space != std::string::npos && port.find_first_not_of("0123456789:", space + 1) == std::string::npos;
  return numbered ? port.substr(0, space) : port;
}

}  // namespace

struct MidiInput::Port {
  const Listener& listener;
  std::string device;
  RtMidiIn input;  // calls the listener, so it goes first

  static void deliver(double /*seconds*/, std::vector<unsigned char>* message, void* self) {
    const auto* const port = static_cast<const Port*>(self);
    port->listener(port->device, *message);
  }
};

MidiInput::MidiInput(Listener listener) : listener_(std::move(listener)) {
  std::vector<RtMidi::Api> systems;
  RtMidi::getCompiledApi(systems);
  for (const RtMidi::Api system : systems) {
    try {
      scanner_ = std::make_unique<RtMidiIn>(system, kMidiClient);
      return;
    } catch (const RtMidiError&) {
      continue;  // such as ALSA on a machine that has only JACK
    }
  }
  throw Error("this computer has no MIDI system");
}

MidiInput::~MidiInput() = default;

std::vector<std::string> MidiInput::listen_to(const std::function<bool(const std::string& device)>& wanted) {
  std::map<std::string, std::unique_ptr<Port>> open;
  std::vector<std::string> devices;
  for (unsigned index = 0, count = scanner_->getPortCount(); index < count; ++index) {
    try {
      const std::string name = scanner_->getPortName(index);
      const std::string device = lasting_name(name);
      if (!wanted(device)) continue;
      std::unique_ptr<Port> port = std::move(ports_[name]);
      if (!port) {
        // NOLINTNEXTLINE(modernize-make-unique): an RtMidiIn must be made in its place
        port.reset(new Port{listener_, device, RtMidiIn(scanner_->getCurrentApi(), kMidiClient)});
        port->input.setCallback(Port::deliver, port.get());
        port->input.openPort(index, "foot switch");
      }
      open[name] = std::move(port);
      devices.push_back(device);
    } catch (const RtMidiError&) {
      continue;  // it has just been unplugged, or another program has it
    }
  }
  ports_ = std::move(open);
  return devices;
}

}  // namespace unbraid
