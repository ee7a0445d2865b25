#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/mix/cues.h"
#include "dsp/mix/frame_range.h"
#include "dsp/mix/singers.h"
#include "dsp/music/beat_grid.h"
#include "dsp/music/key.h"
#include "dsp/signal/stem_layout.h"

namespace unbraid {

/// This gain, or any lower, is silence.
constexpr float kMinGainDb = -60;
constexpr float kMaxGainDb = 24;
constexpr double kMinSpeed = 0.25;
constexpr double kMaxSpeed = 4;
constexpr double kMaxSemitones = 24;
constexpr int kMaxCountInBars = 8;

/// Exactly 1 at 0 dB, and exactly 0 from kMinGainDb down.
float gain_from_db(float db);

/// The mixer's settings for one stem.
struct Strip {
  float gain_db = 0;
  float pan = 0;  // -1 is left and 1 is right
  bool mute = false;
  bool solo = false;

  bool operator==(const Strip&) const = default;
};

/// By the stem's name. A stem that is not listed has the default strip.
using Strips = std::map<std::string, Strip, std::less<>>;

struct Band {
  double low_hz = 0;
  double high_hz = 0;

  bool operator==(const Band&) const = default;
};

/// A stretch of one stem: all of it, or a box in its spectrogram.
struct Selection {
  std::string stem;
  FrameRange range;
  std::optional<Band> band;

  bool operator==(const Selection&) const = default;
};

struct Edit {
  enum class Kind { move, silence, gain, fade_in, fade_out };

  Kind kind = Kind::silence;
  Selection selection;
  float gain_db = 0;  // of a `gain`

  // Of a `move`.
  std::string target;
  float amount = 1;         // the share that goes, from 0 to 1
  bool bleed_only = false;  // take just the bins in which the target is the louder

  bool bypassed = false;  // it stays in the list, and has no effect

  bool operator==(const Edit&) const = default;
};

/// The metronome.
struct Click {
  bool on = false;
  float gain_db = 0;
  int count_in_bars = 0;  // they are heard even while the click is off

  bool operator==(const Click&) const = default;
};

/// All that a user has done to a song's stems, in the order in which it is applied. It refers to stems by
/// name, so it carries over from one model to another; what names a stem that the model lacks has no effect.
/// What names a parent applies to every leaf under it, and a move into a parent goes to its first leaf.
struct Arrangement {
  std::vector<Edit> edits;
  Strips strips;
  double speed = 1;  // 0.5 lasts twice as long, at the same pitch
  double semitones = 0;
  Singers singers;  // muted after the edits, and before the mixer
  Click click;
  float master_db = 0;

  // The user's corrections, which take the place of what analysis finds. Whoever plays or exports a song
  // fills in those that are missing, in a copy.
  std::optional<BeatGrid> grid;
  std::optional<Key> key;  // of the song as it was recorded

  std::vector<Section> sections;  // by their start
  std::vector<NamedLoop> loops;
  std::vector<LyricLine> lyrics;  // by their start; with none, the song's own are used

  /// The stem's own, without its parents'.
  Strip strip(std::string_view stem) const;
  /// One for each leaf, as the Mixer takes them: its own, combined with its parents'.
  std::vector<Strip> strips_for(const StemLayout& stems) const;
  /// False if all of it is muted, or if only other stems are soloed.
  bool is_heard(std::string_view stem, const StemLayout& stems) const;
  /// The strips with which one stem is heard alone, at the level that it has now unless that is silence.
  Strips strips_with_only(std::string_view stem, const StemLayout& stems) const;
  bool is_stretched() const { return speed != 1 || semitones != 0; }

  /// Throws an Error of the kind `usage` if a value is past its limit.
  void validate() const;

  bool operator==(const Arrangement&) const = default;
};

/// Where `name` stands in `stems`.
std::optional<int> stem_index(std::span<const std::string> stems, std::string_view name);

/// `arrangement` changed so that, within the selection's range, nothing but the selection is heard.
/// A selection whose stem has no name is of the mix of `stems`.
Arrangement isolate(Arrangement arrangement, const Selection& selection, const StemLayout& stems);

}  // namespace unbraid
