#include "app/desktop/remote/foot_switch.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/engine/project/document.h"
#include "dsp/base/error.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kPedalsVersion = 1;
constexpr std::int64_t kMaxPedalsBytes = 1 << 20;
/// In the order of Pedal::Kind.
constexpr std::array<std::string_view, 3> kPedalKinds{"note", "control", "program"};

// The upper half of a status byte.
constexpr int kNoteOn = 0x90;
constexpr int kControlChange = 0xb0;
constexpr int kProgramChange = 0xc0;
/// From this value up, a switch is on.
constexpr int kSwitchOn = 64;

}  // namespace

PedalMap load_pedals(const std::filesystem::path& file) {
  if (!file_id(file)) return {};
  const Json document = read_document(file, "pedals", kPedalsVersion, kMaxPedalsBytes);
  try {
    PedalMap pedals;
    for (const auto& entry : document.at("pedals").items()) {
      const Json& json = entry.value();
      const auto* const kind = std::ranges::find(kPedalKinds, json.at("kind").get<std::string>());
      if (kind == kPedalKinds.end()) throw file_error(file, "is damaged: a pedal is of an unknown kind");
      pedals[entry.key()] = {.device = json.at("device"),
                             .kind = static_cast<Pedal::Kind>(kind - kPedalKinds.begin()),
                             .channel = json.at("channel"),
                             .number = json.at("number")};
    }
    return pedals;
  } catch (const Json::exception&) {
    throw file_error(file, "is damaged: a field is missing or of the wrong type");
  }
}

void save_pedals(const std::filesystem::path& file, const PedalMap& pedals) {
  Json document = new_document("pedals", kPedalsVersion);
  document["pedals"] = Json::object();
  for (const auto& [command, pedal] : pedals) {
    document["pedals"][command] = {{"device", pedal.device},
                                   {"kind", kPedalKinds[static_cast<int>(pedal.kind)]},
                                   {"channel", pedal.channel},
                                   {"number", pedal.number}};
  }
  write_file_atomically(file, document.dump(1, '\t', false, Json::error_handler_t::replace) + "\n");
}

std::optional<Pedal> PressDetector::take(const std::string& device, std::span<const std::uint8_t> message) {
  if (message.size() < 2) return std::nullopt;
  const int status = message[0] & 0xf0;
  const int value = message.size() > 2 ? message[2] : 0;
  Pedal pedal{.device = device, .channel = (message[0] & 0x0f) + 1, .number = message[1]};
  if (status == kProgramChange || (status == kNoteOn && value > 0)) {
    pedal.kind = status == kNoteOn ? Pedal::Kind::note : Pedal::Kind::program;
    return pedal;
  }
  if (status != kControlChange) return std::nullopt;
  // Some switches send the same value for each press, and nothing on release.
  Control& control = controls_[pedal];
  const int before = std::exchange(control.value, value);
  if (before >= kSwitchOn && value >= kSwitchOn && value != before) control.sweeps = true;
  const bool pressed = value >= kSwitchOn && (before < kSwitchOn || !control.sweeps);
  return pressed ? std::optional(pedal) : std::nullopt;
}

}  // namespace unbraid
