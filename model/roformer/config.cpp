#include "model/roformer/config.h"

#include "model/separation/settings.h"
#include "model/weights/config_rules.h"
#include "model/weights/json.h"

namespace unbraid::roformer {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Config, rate, stems, remainder, first_estimator, chunk_frames,
                                                overlap, track_normalised, stereo, fft_size, window, hop,
                                                stft_normalised, zero_dc, mel_rate, skip_connection)

void Config::validate() const {
  using namespace config_rules;
  require_range("the number of stems", std::ssize(stems), 1, 64);
  require_range("the target's estimator", first_estimator, 0, remainder.empty() ? 0 : 63);
  require_range("the sample rate", rate, 8000, 192000);
  require_range("the sample rate of the mel bands", mel_rate, 8000, 192000);
  require_range("the FFT size", fft_size, 64, 16384);
  require(fft_size % 2 == 0, "the FFT size must be even");
  require_range("the window's length", window, fft_size / 8, fft_size);
  require_range("the hop", hop, fft_size / 32, window / 2);
  require_range("the chunk size", chunk_frames, fft_size, longest_chunk());
  require_range("the overlap", overlap, 0, kMaxOverlap);
}

Config Config::from_json(std::string_view json) {
  Config config = reading_json("its config", [&] { return parse_json(json).get<Config>(); });
  config.validate();
  return config;
}

std::string Config::to_json() const {
  return nlohmann::json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace unbraid::roformer
