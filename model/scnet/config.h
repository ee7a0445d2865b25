#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/index.h"

namespace unbraid::scnet {

constexpr std::string_view kArchitecture = "scnet";

/// Low, middle and high.
constexpr int kBands = 3;
template <class Value>
using ByBand = std::array<Value, kBands>;

/// What the tensors of an SCNet do not say about it. The defaults are SCNet small's.
struct Config {
  Index rate = 44100;
  std::vector<std::string> stems{"drums", "bass", "other", "vocals"};
  Index chunk_frames = 485100;
  bool track_normalised = true;

  Index fft_size = 4096;
  Index hop = 1024;
  bool stft_normalised = true;  // by the square root of fft_size

  std::vector<Index> dims{4, 32, 64, 128};  // channels of the input, then of each level
  ByBand<double> band_shares{0.175, 0.392, 0.433};
  ByBand<Index> band_strides{1, 4, 16};
  ByBand<Index> band_kernels{3, 4, 16};
  ByBand<Index> band_depths{3, 2, 1};
  Index compress = 4;  // channels over the inner channels of a residual layer
  Index conv_kernel = 3;
  Index dual_path_layers = 6;
  Index expand = 1;  // LSTM units over channels

  std::string remainder;  // what the rest of the mix is called, if the network gives one stem

  Index levels() const { return std::ssize(dims) - 1; }

  /// Throws, naming the setting, if the network could not run or a limit is passed.
  void validate() const;

  /// A setting that is left out keeps its default. The result is valid.
  static Config from_json(std::string_view json);
  std::string to_json() const;
};

}  // namespace unbraid::scnet
