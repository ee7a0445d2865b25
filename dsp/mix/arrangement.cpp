#include "dsp/mix/arrangement.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

/// Also refuses NaN.
void require_between(std::string_view what, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  const std::string limits = lowest == -kUnbounded   ? concat("at most ", highest)
                             : highest == kUnbounded ? concat("at least ", lowest)
                                                     : concat("from ", lowest, " to ", highest);
  throw Error(concat(what, " is ", static_cast<float>(value), "; it must be ", limits), Error::Kind::usage);
}

void validate_edit(const Edit& edit) {
  const auto& [stem, range, band] = edit.selection;
  if (range.start < 0 || range.empty()) {
    throw Error(concat("an edit of ", printable(stem), " runs from frame ", range.start, " to ", range.end),
                Error::Kind::usage);
  }
  if (band) {
    require_between("the bottom of an edit's band", band->low_hz, 0, kUnbounded);
    require_between("the top of an edit's band", band->high_hz, band->low_hz, kUnbounded);
  }
  require_between("the gain of an edit, in dB,", edit.gain_db, -kUnbounded, kMaxGainDb);
  require_between("the amount of a move", edit.amount, 0, 1);
}

}  // namespace

float gain_from_db(float db) {
  return db <= kMinGainDb ? 0 : std::pow(10.0F, db / 20);
}

Strip Arrangement::strip(std::string_view stem) const {
  const auto found = strips.find(stem);
  return found == strips.end() ? Strip{} : found->second;
}

std::vector<Strip> Arrangement::strips_for(std::span<const std::string> stems) const {
  std::vector<Strip> ordered;
  ordered.reserve(stems.size());
  for (const std::string& stem : stems) ordered.push_back(strip(stem));
  return ordered;
}

bool Arrangement::is_heard(std::string_view stem, std::span<const std::string> stems) const {
  return std::ranges::any_of(strips_for(stems), &Strip::solo) ? strip(stem).solo : !strip(stem).mute;
}

void Arrangement::validate() const {
  require_between("the speed", speed, kMinSpeed, kMaxSpeed);
  require_between("the pitch, in semitones,", semitones, -kMaxSemitones, kMaxSemitones);
  for (const auto& [stem, settings] : strips) {
    require_between(concat("the gain of ", printable(stem), ", in dB,"), settings.gain_db, -kUnbounded,
                    kMaxGainDb);
    require_between(concat("the pan of ", printable(stem)), settings.pan, -1, 1);
  }
  for (const Edit& edit : edits) validate_edit(edit);
  singers.validate();
}

std::optional<int> stem_index(std::span<const std::string> stems, std::string_view name) {
  const auto found = std::ranges::find(stems, name);
  return found == stems.end() ? std::nullopt : std::optional(static_cast<int>(found - stems.begin()));
}

Arrangement isolate(Arrangement arrangement, const Selection& selection, std::span<const std::string> stems) {
  if (!selection.stem.empty()) arrangement.strips = {{selection.stem, {.solo = true}}};
  if (!selection.band) return arrangement;
  // Longer than the selection, so that the soft edges of these edits are not heard.
  constexpr Frame kMargin = 1 << 15;
  const FrameRange range{std::max<Frame>(selection.range.start - kMargin, 0), selection.range.end + kMargin};
  for (const Band outside : {Band{0, selection.band->low_hz}, Band{selection.band->high_hz, kUnbounded}}) {
    for (const std::string& stem : stems) {
      if (outside.high_hz > outside.low_hz && (selection.stem.empty() || selection.stem == stem))
        arrangement.edits.push_back({Edit::Kind::silence, {stem, range, outside}});
    }
  }
  return arrangement;
}

}  // namespace unbraid
