#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "app/plugin/core/take.h"

namespace unbraid::plugin {

/// All that the editor shows of the engine, at one moment.
struct Status {
  Mode mode = Mode::live;
  Format format;
  std::string model;
  Hearing hearing = Hearing::stopped;
  bool bypassed = false;
  Frame playhead = 0;
  Clips clips;           // in every format, missing or not
  FrameRange recording;  // empty if nothing is being recorded
  std::shared_ptr<const Takes> takes = std::make_shared<Takes>();
  bool bounce_again = false;
  bool can_undo_clear = false;

  std::string unreadable_state;  // why the saved state was not used
  std::string missing;           // why some of the capture is missing
  std::string problem;           // what has stopped a worker

  /// The share of the takes whose final stems are ready.
  double progress() const;
};

struct Notice {
  enum class Tone { plain, good, warning, error };

  Tone tone = Tone::plain;
  std::string text;
};

/// The one thing that the user most needs to know.
Notice describe(const Status& status);

/// "1:23.456", with hours if there are any.
std::string position_text(Frame position, int rate);

/// Reads seconds, m:ss or h:mm:ss, with or without decimals, up to a day.
std::optional<Frame> parse_position(std::string_view text, int rate);

}  // namespace unbraid::plugin
