#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::mdx23c {

constexpr std::string_view kArchitecture = "mdx23c";

/// The settings of an MDX23C. The defaults are those of the published model for drum kits.
struct Config {
  Index rate = 44100;
  std::vector<std::string> stems;
  std::string remainder;  // the name of the mix less the stems, if they are only a part of it
  Index chunk_frames = 130560;
  double overlap = 0.75;
  bool track_normalised = false;

  Index fft_size = 2048;
  Index hop = 512;
  Index bins = 1024;   // that the network hears; the rest are dropped
  Index subbands = 4;  // runs of bins, which become channels

  Index scales = 5;
  std::array<Index, 2> scale{2, 2};  // by which each shortens time and frequency
  Index blocks = 2;                  // in each stage
  Index channels = 128;              // at scale 0
  Index growth = 128;                // the channels that each scale adds
  Index bottleneck_factor = 4;       // frequencies over the inner size of a layer across them

  /// Of the mix, and of each stem: both sides, complex, in each subband.
  Index planes() const { return 4 * subbands; }
  Index channels_at(Index level) const { return channels + level * growth; }
  /// The columns, and the bins of a subband, that one pixel at `level` stands for.
  std::array<Index, 2> pixel_at(Index level) const;
  Index frequencies_at(Index level) const { return bins / subbands / pixel_at(level)[1]; }
  /// Enough to cover `frames`, and to be shortened at every scale.
  Index columns_for(Index frames) const { return round_up(ceil_div(frames, hop) + 1, pixel_at(scales)[0]); }
  /// About how much memory a chunk of the usual length needs.
  Index chunk_bytes() const;

  /// Throws, naming the setting, if the network could not run or a limit is passed.
  void validate() const;

  /// A setting that is left out keeps its default. The result is valid.
  static Config from_json(std::string_view json);
  std::string to_json() const;
};

}  // namespace unbraid::mdx23c
