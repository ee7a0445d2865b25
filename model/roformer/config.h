#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::roformer {

constexpr std::string_view kBandSplitArchitecture = "bs_roformer";
constexpr std::string_view kMelBandArchitecture = "mel_band_roformer";

/// The two differ in their bands, and in where they normalise.
enum class Kind { band_split, mel_band };

/// Attention along time costs the square of this, which is 82 s at a hop of 441.
constexpr Index kMaxColumns = 8192;

/// What the tensors of a RoFormer do not say about it. They give every width and depth, and the bands.
struct Config {
  Index rate = 44100;
  std::vector<std::string> stems;
  std::string remainder;      // the name of the mix less the stem, if the network has one target
  Index first_estimator = 0;  // where that target lies, in a file that has estimators for other stems too
  Index chunk_frames = 352800;
  double overlap = 0.5;
  bool track_normalised = false;
  bool stereo = true;  // a mono network hears each channel by itself

  Index fft_size = 2048;
  Index window = 2048;  // in the middle of the FFT's span
  Index hop = 512;
  bool stft_normalised = false;  // by the square root of fft_size
  bool zero_dc = true;           // the stems' lowest bin is cleared
  Index mel_rate = 44100;        // for which mel bands are laid out

  bool skip_connection = false;  // each layer also hears the outputs of all those before it

  Index bins() const { return fft_size / 2 + 1; }
  Index channels() const { return stereo ? 2 : 1; }
  /// The real and the imaginary part of each channel.
  Index values_per_bin() const { return 2 * channels(); }
  Index longest_chunk() const { return (kMaxColumns - 1) * hop; }

  /// Throws, naming the setting, if the network could not run or a limit is passed.
  void validate() const;

  /// A setting that is left out keeps its default. The result is valid.
  static Config from_json(std::string_view json);
  std::string to_json() const;
};

}  // namespace unbraid::roformer
