#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

class RtMidiIn;

namespace unbraid {

/// Listens to the system's MIDI devices while it lives.
class MidiInput {
 public:
  /// Called on a thread of the MIDI system's.
  using Listener = std::function<void(const std::string& device, const std::vector<std::uint8_t>& message)>;

  /// Throws an Error if there is no MIDI system.
  explicit MidiInput(Listener listener);
  ~MidiInput();

  /// Opens the devices that are `wanted`, and closes the rest. Call it again to notice one that is plugged
  /// in. Returns the names of those that are open.
  std::vector<std::string> listen_to(const std::function<bool(const std::string& device)>& wanted);

 private:
  struct Port;

  Listener listener_;
  std::unique_ptr<RtMidiIn> scanner_;
  std::map<std::string, std::unique_ptr<Port>> ports_;  // by the system's whole name for each
};

}  // namespace unbraid
