#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>

namespace unbraid {

/// One pedal, key or button of a MIDI device.
struct Pedal {
  enum class Kind { note, control, program };

  std::string device;
  Kind kind = Kind::control;
  int channel = 1;  // from 1
  int number = 0;

  auto operator<=>(const Pedal&) const = default;
};

/// By the id of the command that each works.
using PedalMap = std::map<std::string, Pedal>;

/// Empty if there is no such file. Throws an Error that names it, if it is damaged or newer.
PedalMap load_pedals(const std::filesystem::path& file);
void save_pedals(const std::filesystem::path& file, const PedalMap& pedals);

/// Tells presses from the rest of what a device sends: releases, and the sweep of a pedal that is not a
/// switch.
class PressDetector {
 public:
  std::optional<Pedal> take(const std::string& device, std::span<const std::uint8_t> message);

 private:
  struct Control {
    int value = 0;
    bool sweeps = false;
  };

  std::map<Pedal, Control> controls_;
};

}  // namespace unbraid
