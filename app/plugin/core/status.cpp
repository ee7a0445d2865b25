#include "app/plugin/core/status.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"

namespace unbraid::plugin {
namespace {

using Tone = Notice::Tone;

Notice describe_live(const Status& status) {
  if (status.hearing == Hearing::late) {
    return {Tone::warning, "The computer is too busy to keep up, so you hear the dry signal."};
  }
  return {Tone::plain, "Live, at preview quality."};
}

Notice describe_capture(const Status& status) {
  if (!status.missing.empty()) {
    return {Tone::error,
            concat("The capture is missing, so you hear the dry signal. Play the track to capture "
                   "it again. ",
                   status.missing)};
  }
  if (status.bounce_again) {
    return {Tone::warning, "Some audio had not been captured, and was bounced dry. It is now: bounce again."};
  }
  if (status.hearing == Hearing::changed) {
    return {Tone::warning, "The track has changed here. You hear the dry signal while it is captured again."};
  }
  if (status.hearing == Hearing::uncaptured || !status.recording.empty()) {
    return {Tone::plain, "Capturing. You hear the dry signal; stems are made when you stop, loop or jump."};
  }
  if (status.takes->empty() && !status.clips.empty()) {
    const Format format = status.clips.front().format;
    return {Tone::warning, concat("The capture is ", format.channels == 1 ? "mono" : "stereo", " at ",
                                  format.rate, " Hz, and the track is not. Play it to capture it again.")};
  }
  if (status.takes->empty()) return {Tone::plain, "Play the track to capture it, or drop its file here."};
  if (const double progress = status.progress(); progress < 1) {
    return {Tone::plain,
            concat("Separating with ", status.model, ": ", static_cast<int>(100 * progress), "%.",
                   status.hearing == Hearing::not_ready ? " You hear the dry signal here."
                   : status.hearing == Hearing::preview ? " You hear a preview here."
                                                        : "")};
  }
  if (status.hearing == Hearing::not_ready) return {Tone::plain, "Loading stems. You hear the dry signal."};
  return {Tone::good, concat("The stems from ", status.model, " are ready.")};
}

}  // namespace

double Status::progress() const {
  double done = 0;
  double total = 0;
  for (const auto& take : *takes) {
    done += take->progress() * static_cast<double>(take->range().length());
    total += static_cast<double>(take->range().length());
  }
  return total > 0 ? done / total : 0;
}

Notice describe(const Status& status) {
  if (!status.unreadable_state.empty()) {
    return {Tone::error, concat(status.unreadable_state,
                                " You hear the dry signal, and the settings will be saved back unchanged.")};
  }
  if (!status.format.is_supported()) {
    return {Tone::error, concat("Unbraid works from ", kMinRate, " to ", kMaxRate, " Hz, not at ",
                                status.format.rate, " Hz. You hear the dry signal.")};
  }
  if (!status.problem.empty()) return {Tone::error, status.problem};
  if (status.bypassed) return {Tone::plain, "Bypassed."};
  return status.mode == Mode::live ? describe_live(status) : describe_capture(status);
}

std::string position_text(Frame position, int rate) {
  return clock_text(static_cast<double>(position) / rate, 3);
}

std::optional<Frame> parse_position(std::string_view text, int rate) {
  constexpr double kDay = 24 * 3600;
  const std::optional<double> seconds = parse_clock(text);
  return seconds && *seconds <= kDay ? std::optional<Frame>(std::llround(*seconds * rate)) : std::nullopt;
}

}  // namespace unbraid::plugin
