#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::htdemucs {

constexpr std::string_view kArchitecture = "htdemucs";

/// Each level shortens its branch by kStride, with a convolution of kTaps and this padding.
constexpr Index kStride = 4;
constexpr Index kTaps = 8;
constexpr Index kPadding = 2;

/// The settings of an HTDemucs. The defaults are those of Demucs's class. The inner widths of the residual
/// and feed-forward layers come from the tensors.
struct Config {
  Index rate = 44100;
  std::vector<std::string> stems{"drums", "bass", "other", "vocals"};
  Index chunk_frames = 441000;
  double overlap = 0.25;
  bool track_normalised = true;
  Index fft_size = 4096;

  Index channels = 48;   // of the first level
  Index growth = 2;      // from one level's channels to the next's
  Index depth = 4;       // in levels
  Index dconv_mode = 1;  // residual layers: 1 for the encoder's, plus 2 for the decoder's
  Index dconv_depth = 2;
  double embedding_gain = 2;  // of the first level's vector for each frequency; 0 if there is none

  Index bottom_channels = 0;  // the transformer's width; 0 for that of the last level
  Index layers = 5;
  Index heads = 8;
  bool cross_first = false;   // the even layers attend to the other branch, and not the odd ones
  double max_period = 10000;  // of the sinusoids that give positions
  double position_gain = 1;

  Index hop() const { return fft_size / 4; }
  Index bins() const { return fft_size / 2; }
  Index columns() const { return ceil_div(chunk_frames, hop()); }
  Index channels_at(Index level) const;
  /// What a length comes to at the output of `level`.
  static Index shortened(Index length, Index level) { return ceil_div(length, kStride << (2 * level)); }
  Index width() const { return bottom_channels > 0 ? bottom_channels : channels_at(depth - 1); }
  /// About how much memory one chunk needs.
  Index chunk_bytes() const;

  /// Throws, naming the setting, if the network could not run or a limit is passed.
  void validate() const;

  /// A setting that is left out keeps its default. The result is valid.
  static Config from_json(std::string_view json);
  std::string to_json() const;
};

}  // namespace unbraid::htdemucs
