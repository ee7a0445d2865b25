#include "model/htdemucs/config.h"

#include <bit>

#include "model/separation/settings.h"
#include "model/weights/config_rules.h"
#include "model/weights/json.h"

namespace unbraid::htdemucs {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Config, rate, stems, chunk_frames, overlap, track_normalised,
                                                fft_size, channels, growth, depth, dconv_mode, dconv_depth,
                                                embedding_gain, bottom_channels, layers, heads, cross_first,
                                                max_period, position_gain)

Index Config::channels_at(Index level) const {
  return level == 0 ? channels : growth * channels_at(level - 1);
}

Index Config::chunk_bytes() const {
  Index floats = 14 * std::ssize(stems) * chunk_frames;  // the stems' spectra, and a few chunks of samples
  for (Index level = 0; level < depth; ++level)
    floats += 3 * shortened(bins(), level) * columns() * channels_at(level) / 2;
  floats += 6 * shortened(bins(), depth - 1) * columns() * width();
  return floats * Index{sizeof(float)};
}

void Config::validate() const {
  using namespace config_rules;
  require_range("the number of stems", std::ssize(stems), 1, 64);
  require_range("the sample rate", rate, 8000, 192000);
  require_range("the FFT size", fft_size, 64, 16384);
  require(std::has_single_bit(static_cast<std::size_t>(fft_size)), "the FFT size must be a power of two");
  require_range("the segment, in frames,", chunk_frames, fft_size, 60 * rate);
  require_range("the overlap", overlap, 0, kMaxOverlap);

  require_range("channels", channels, 1, 1024);
  require_range("growth", growth, 1, 4);
  require_range("depth", depth, 1, 5);
  require(shortened(bins(), depth - 1) * kStride > kTaps,
          "depth is so great that the two branches merge, which is not supported");
  require_range("dconv_mode", dconv_mode, 0, 3);
  require_range("dconv_depth", dconv_depth, 0, 8);
  require_range("the frequency embedding's gain", embedding_gain, 0, 1e4);

  require_range("bottom_channels", bottom_channels, 0, 4096);
  require_range("the transformer's layers", layers, 1, 64);
  require_range("the transformer's heads", heads, 1, 64);
  require(width() % 4 == 0 && width() % heads == 0,
          "the transformer's width must be a multiple of 4 and of its heads");
  require_range("the positions' longest period", max_period, 1, 1e9);
  require_range("the positions' gain", position_gain, -1e4, 1e4);
  require_range("the number of tokens", shortened(bins(), depth - 1) * columns(), 1, 1 << 16);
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

}  // namespace unbraid::htdemucs
