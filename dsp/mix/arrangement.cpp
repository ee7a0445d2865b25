#include "dsp/mix/arrangement.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kLongestSongSeconds = 24 * 3600;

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

void validate_cues(const Arrangement& arrangement) {
  const auto require = [](bool holds, const std::string& otherwise) {
    if (!holds) throw Error(otherwise, Error::Kind::usage);
  };
  require(std::max({arrangement.sections.size(), arrangement.loops.size(), arrangement.lyrics.size()}) <=
              kMaxCues,
          concat("there are more than ", kMaxCues, " sections, named loops or lines of lyrics"));
  for (const NamedLoop& loop : arrangement.loops)
    require(!loop.range.empty(), concat("the loop '", printable(loop.name), "' ends before it starts"));
  for (const LyricLine& line : arrangement.lyrics) {
    require_between("the start of a line of lyrics", line.start, 0, kLongestSongSeconds);
    if (line.end) require_between("the end of a line of lyrics", *line.end, line.start, kUnbounded);
  }
}

/// Gains and pans add up. A part that is muted stays so under a soloed parent.
Strip combined(const Strip& parent, const Strip& own) {
  const bool off = std::min(parent.gain_db, own.gain_db) <= kMinGainDb;
  return {.gain_db = off ? kMinGainDb : parent.gain_db + own.gain_db,
          .pan = std::clamp(parent.pan + own.pan, -1.0F, 1.0F),
          .mute = !own.solo && (parent.mute || own.mute),
          .solo = parent.solo || own.solo};
}

}  // namespace

float gain_from_db(float db) {
  return db <= kMinGainDb ? 0 : std::pow(10.0F, db / 20);
}

Strip Arrangement::strip(std::string_view stem) const {
  auto found = strips.find(stem);
  if (found == strips.end())
    found =
        std::ranges::find_if(strips, [stem](const auto& entry) { return is_same_stem(entry.first, stem); });
  return found == strips.end() ? Strip{} : found->second;
}

std::vector<Strip> Arrangement::strips_for(const StemLayout& stems) const {
  std::vector<Strip> leaves(stems.leaf_count());
  for (int leaf = 0; leaf < stems.leaf_count(); ++leaf) {
    Strip& whole = leaves[leaf];
    for (const Stem* const stem : stems.path_to(stems.leaf(leaf).id))
      whole = combined(whole, strip(stem->id));
    if (whole.solo && whole.mute) whole.gain_db = kMinGainDb;  // to the mixer, a solo outranks a mute
  }
  return leaves;
}

bool Arrangement::is_heard(std::string_view stem, const StemLayout& stems) const {
  const std::vector<Strip> leaves = strips_for(stems);
  const bool any_solo = std::ranges::any_of(leaves, &Strip::solo);
  return std::ranges::any_of(stems.leaves_under(stem), [&](int leaf) {
    return !leaves[leaf].mute && (leaves[leaf].solo || !any_solo);
  });
}

Strips Arrangement::strips_with_only(std::string_view stem, const StemLayout& stems) const {
  const std::vector<const Stem*> path = stems.path_to(stem);
  Strips alone;
  for (const Stem& each : stems.stems()) {
    Strip own = strip(each.id);
    own.solo = is_same_stem(each.id, stem);
    if (std::ranges::count(path, &each) > 0) {
      own.mute = false;
      if (own.gain_db <= kMinGainDb) own.gain_db = 0;
      alone[each.id] = own;
    } else if (!path.empty() && std::ranges::count(stems.path_to(each.id), path.back()) > 0) {
      alone[each.id] = own;
    }
  }
  return alone;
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
  require_between("the click's gain, in dB,", click.gain_db, -kUnbounded, kMaxGainDb);
  require_between("the count-in, in bars,", click.count_in_bars, 0, kMaxCountInBars);
  require_between("the master volume, in dB,", master_db, -kUnbounded, kMaxGainDb);
  if (grid) grid->validate();
  if (grid && !grid->empty())
    require_between("the last beat's time", grid->beats.back(), 0, kLongestSongSeconds);
  validate_cues(*this);
}

std::optional<int> stem_index(std::span<const std::string> stems, std::string_view name) {
  const auto found =
      std::ranges::find_if(stems, [name](const std::string& stem) { return is_same_stem(stem, name); });
  return found == stems.end() ? std::nullopt : std::optional(static_cast<int>(found - stems.begin()));
}

Arrangement isolate(Arrangement arrangement, const Selection& selection, const StemLayout& stems) {
  if (!selection.stem.empty()) arrangement.strips = {{selection.stem, {.solo = true}}};
  if (!selection.band) return arrangement;
  // Longer than the selection, so that the soft edges of these edits are not heard.
  constexpr Frame kMargin = 1 << 15;
  const FrameRange range{std::max<Frame>(selection.range.start - kMargin, 0), selection.range.end + kMargin};
  const std::vector<std::string> heard =
      selection.stem.empty() ? stems.leaf_ids() : std::vector{selection.stem};
  for (const Band outside : {Band{0, selection.band->low_hz}, Band{selection.band->high_hz, kUnbounded}}) {
    if (outside.high_hz <= outside.low_hz) continue;
    for (const std::string& stem : heard)
      arrangement.edits.push_back({Edit::Kind::silence, {stem, range, outside}});
  }
  return arrangement;
}

}  // namespace unbraid
