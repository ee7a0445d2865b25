#pragma once

#include <string>
#include <vector>

#include "dsp/mix/frame_range.h"

namespace unbraid {

constexpr int kMaxSingers = 16;

struct Singer {
  std::string name;
  bool mute = false;

  bool operator==(const Singer&) const = default;
};

struct Turn {
  FrameRange range;
  int singer = 0;  // in Singers::people

  bool operator==(const Turn&) const = default;
};

/// Who sings when in the vocals. The pauses between turns are shared out too, so that every frame belongs
/// to someone.
struct Singers {
  std::vector<Singer> people;
  std::vector<Turn> turns;  // in order, and never overlapping

  /// Makes `range` a turn of `singer`. Whoever is left without a turn is dropped, and the rest close up.
  void assign(FrameRange range, int singer);
  /// Gives all turns of `from` to `into`, and drops `from`.
  void merge(int from, int into);
  /// With everyone else muted.
  Singers only(int singer) const;
  bool mutes_anyone() const;
  /// The first of "Singer 1", "Singer 2" and so on that nobody has.
  std::string unused_name() const;

  /// Silences the muted singers in a stretch of the vocal stem that begins at frame `start`. What is left of
  /// only(0), only(1) and so on adds up to the stem.
  void apply(int rate, Frame start, AudioView vocals) const;

  /// Throws an Error of the kind `usage` if the turns are out of order or name nobody.
  void validate() const;

  bool operator==(const Singers&) const = default;
};

}  // namespace unbraid
