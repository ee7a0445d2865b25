#include "tests/model/vulkan/random_roformer.h"

#include <cmath>
#include <limits>

#include "dsp/base/text.h"
#include "model/roformer/bands.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

class TensorMaker {
 public:
  NamedTensors tensors;

  /// A large tensor repeats its first values, which is quick.
  void add(const std::string& name, const Shape& shape) {
    const auto read = [shape, seed = tensors.size()] {
      constexpr Index kDistinct = 10007;
      const Index count = value_count(shape);
      const float deviation = shape.size() > 1 ? 1 / std::sqrt(static_cast<float>(shape[1])) : 0.5F;
      const std::vector<float> values = random_values(std::min(count, kDistinct), seed, deviation);
      const std::string_view distinct(reinterpret_cast<const char*>(values.data()), 4 * values.size());
      std::string bytes;
      while (std::ssize(bytes) < 4 * count) bytes += distinct.substr(0, 4 * count - bytes.size());
      return bytes;
    };
    tensors[name] = {.shape = shape, .read_bytes = read};
  }

  void add_layer(const std::string& name, Index outputs, Index inputs) {
    add(name + ".weight", {outputs, inputs});
    add(name + ".bias", {outputs});
  }

  void add_block(const std::string& block, const RoformerSizes& sizes) {
    add(block + "0.rotary_embed.freqs", {sizes.head_width / 2});
    add(block + "0.norm.gamma", {sizes.channels});
    add(block + "0.to_qkv.weight", {3 * sizes.heads * sizes.head_width, sizes.channels});
    add_layer(block + "0.to_gates", sizes.heads, sizes.channels);
    add(block + "0.to_out.0.weight", {sizes.channels, sizes.heads * sizes.head_width});
    add(block + "1.net.0.gamma", {sizes.channels});
    add_layer(block + "1.net.1", sizes.hidden, sizes.channels);
    add_layer(block + "1.net.4", sizes.channels, sizes.hidden);
  }

  void add_band(Index band, Index width, const RoformerSizes& sizes) {
    add(concat("band_split.to_features.", band, ".0.gamma"), {width});
    add_layer(concat("band_split.to_features.", band, ".1"), sizes.channels, width);
    std::vector<Index> widths = sizes.mask_hidden;
    widths.insert(widths.begin(), sizes.channels);
    widths.push_back(2 * width);
    for (std::size_t stem = 0; stem < sizes.config.stems.size(); ++stem) {
      for (std::size_t layer = 0; layer + 1 < widths.size(); ++layer)
        add_layer(concat("mask_estimators.", stem, ".to_freqs.", band, ".0.", 2 * layer), widths[layer + 1],
                  widths[layer]);
    }
  }
};

}  // namespace

ModelFile random_roformer(const RoformerSizes& sizes) {
  const roformer::Config& config = sizes.config;
  const bool is_mel = sizes.mel_bands > 0;
  std::vector<Index> bins = is_mel ? std::vector<Index>() : sizes.band_bins;
  for (const ColumnRun& band : roformer::mel_bands(sizes.mel_bands, config.fft_size, config.mel_rate))
    bins.push_back(band.count);

  TensorMaker maker;
  for (Index band = 0; band < std::ssize(bins); ++band)
    maker.add_band(band, bins[band] * config.values_per_bin(), sizes);
  for (Index number = 0; number < 2 * sizes.layers; ++number) {
    const std::string transformer = concat("layers.", number / 2, '.', number % 2);
    maker.add_block(transformer + ".layers.0.", sizes);
    if (is_mel) maker.add(transformer + ".norm.gamma", {sizes.channels});
  }
  if (!is_mel) maker.add("final_norm.gamma", {sizes.channels});
  return {
      .architecture = std::string(is_mel ? roformer::kMelBandArchitecture : roformer::kBandSplitArchitecture),
      .config = config.to_json(),
      .tensors = std::move(maker.tensors)};
}

AudioBuffer separate_chunk(const Network& network, ConstAudioView mix, const Workers& workers) {
  Workspace workspace(workers);
  AudioBuffer stems(kNetworkChannels * static_cast<int>(network.info().stems.size()), mix.frames());
  network.separate(mix, stems, workspace);
  return stems;
}

double least_agreement(ConstAudioView expected, ConstAudioView actual) {
  double least = std::numeric_limits<double>::infinity();
  for (int first = 0; first < expected.channels(); first += 2)
    least = std::min(least, agreement_db(expected.channel_range(first, 2), actual.channel_range(first, 2)));
  return least;
}

}  // namespace unbraid::test
