#include "model/mdx23c/config.h"

#include "model/separation/settings.h"
#include "model/weights/config_rules.h"
#include "model/weights/json.h"

namespace unbraid::mdx23c {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Config, rate, stems, remainder, chunk_frames, overlap,
                                                track_normalised, fft_size, hop, bins, subbands, scales,
                                                scale, blocks, channels, growth, bottleneck_factor)

std::array<Index, 2> Config::pixel_at(Index level) const {
  if (level == 0) return {1, 1};
  const auto [columns, frequencies] = pixel_at(level - 1);
  return {columns * scale[0], frequencies * scale[1]};
}

Index Config::chunk_bytes() const {
  const Index columns = columns_for(chunk_frames);
  const auto values_at = [&](Index level) {
    return columns / pixel_at(level)[0] * frequencies_at(level) * channels_at(level);
  };
  Index floats = 4 * values_at(0) + 4 * columns * bins + 6 * std::ssize(stems) * chunk_frames;
  for (Index level = 0; level <= scales; ++level) floats += 2 * values_at(level);
  return floats * Index{sizeof(float)};
}

void Config::validate() const {
  using namespace config_rules;
  require_range("the number of stems", std::ssize(stems), 1, 64);
  require_range("the sample rate", rate, 8000, 192000);
  require_range("the FFT size", fft_size, 64, 32768);
  require(fft_size % 2 == 0, "the FFT size must be even");
  require_range("the hop", hop, fft_size / 32, fft_size / 2);
  require_range("the chunk size", chunk_frames, fft_size, 60 * rate);
  require_range("the overlap", overlap, 0, kMaxOverlap);
  require_range("dim_f", bins, 1, fft_size / 2 + 1);
  require_range("num_subbands", subbands, 1, 32);
  require_range("num_scales", scales, 0, 8);
  for (const Index factor : scale) require_range("each of scale", factor, 1, 4);
  require(bins % (subbands * pixel_at(scales)[1]) == 0, "dim_f must divide into its subbands at every scale");
  require_range("num_blocks_per_scale", blocks, 1, 16);
  require_range("num_channels", channels, 1, 1024);
  require_range("growth", growth, 0, 1024);
  require_range("bottleneck_factor", bottleneck_factor, 1, frequencies_at(scales));
  require_range("the memory for a chunk, in MiB,", chunk_bytes() >> 20, 0, 8192);
}

Config Config::from_json(std::string_view json) {
  Config config = reading_json("its config", [&] { return parse_json(json).get<Config>(); });
  config.validate();
  return config;
}

std::string Config::to_json() const {
  return nlohmann::json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace unbraid::mdx23c
