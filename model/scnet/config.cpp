#include "model/scnet/config.h"

#include <cmath>

#include "dsp/signal/stem_layout.h"
#include "model/scnet/bands.h"
#include "model/separation/settings.h"
#include "model/weights/json.h"

namespace unbraid::scnet {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Config, rate, stems, chunk_frames, track_normalised, fft_size,
                                                hop, stft_normalised, dims, band_shares, band_strides,
                                                band_kernels, band_depths, compress, conv_kernel,
                                                dual_path_layers, expand)

namespace {

void require(bool holds, std::string_view rule) {
  if (!holds) throw Error(concat("in the config, ", rule));
}

void require_range(std::string_view what, Index value, Index lowest, Index highest) {
  require(value >= lowest && value <= highest,
          concat(what, " must be from ", lowest, " to ", highest, ", not ", value));
}

void validate_stems(const std::vector<std::string>& stems) {
  require_range("the number of stems", std::ssize(stems), 2, kMaxStems);
  StemLayout(stems).validate();
}

void validate_bands(const Config& config) {
  for (int band = 0; band < kBands; ++band) {
    require(config.band_shares[band] > 0 && config.band_shares[band] < 1,
            "a band's share must be between 0 and 1");
    require_range("a band's stride", config.band_strides[band], 1, 64);
    require_range("a band's kernel", config.band_kernels[band], config.band_strides[band], 64);
    require_range("a band's depth", config.band_depths[band], 0, 16);
  }
  for (const Level& level : plan_levels(config)) {
    for (const Band& band : level.bands)
      require(band.rows > 0 && band.packed_rows > 0, "a band is left with no rows");
  }
}

}  // namespace

void Config::validate() const {
  std::vector<std::string> outputs = stems;
  if (!remainder.empty()) outputs.push_back(remainder);
  validate_stems(outputs);
  require_range("the sample rate", rate, 8000, 192000);
  require_range("the FFT size", fft_size, 64, 16384);
  require_range("the hop", hop, fft_size / 16, fft_size / 2);
  require(fft_size % 2 == 0 && fft_size % hop == 0, "the FFT size must be even, and a multiple of the hop");
  require_range("the chunk size", chunk_frames, fft_size, std::llround(kMaxSegmentSeconds) * rate);
  require_range("the number of levels", levels(), 1, 6);
  require(dims.front() == 4, "dims must start with 4: only stereo networks are supported");
  require_range("compress", compress, 1, 64);
  for (Index level = 1; level <= levels(); ++level)
    require_range("each of dims", dims[level], compress, 1024);
  require_range("the convolution kernel", conv_kernel, 1, 31);
  require(conv_kernel % 2 == 1, "the convolution kernel must be odd");
  require_range("the number of dual-path layers", dual_path_layers, 0, 32);
  require(dual_path_layers % 2 == 0, "the number of dual-path layers must be even");
  require_range("expand", expand, 1, 8);
  validate_bands(*this);
}

Config Config::from_json(std::string_view json) {
  Config config = reading_json("its config", [&] {
    const nlohmann::json fields = parse_json(json);
    auto parsed = fields.get<Config>();
    parsed.remainder = fields.value("remainder", "");
    return parsed;
  });
  config.validate();
  return config;
}

std::string Config::to_json() const {
  nlohmann::json fields = *this;
  if (!remainder.empty())
    fields["remainder"] = remainder;  // the text is hashed, so older configs keep theirs
  return fields.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace unbraid::scnet
