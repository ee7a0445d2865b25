#pragma once

#include <string>
#include <string_view>

#include "app/plugin/core/clips.h"
#include "model/store/model.h"

namespace unbraid::plugin {

constexpr float kMaxStemGainDb = 12;

/// What the host's parameters and the editor hold.
struct Settings {
  Mode mode = Mode::live;
  StemStrips strips;
  int editor_width = 0;  // 0: never opened
  int editor_height = 0;

  bool operator==(const Settings&) const = default;
};

/// What a host saves with a song.
struct State {
  Settings settings;
  std::string model{kBuiltinModel};
  Clips clips;

  bool operator==(const State&) const = default;
};

/// As JSON, under a version number.
std::string encode_state(const State& state);

/// Opens no recording. Throws if `bytes` are not a state that this release can read in full.
State decode_state(std::string_view bytes);

}  // namespace unbraid::plugin
