#include "model/htdemucs/positions.h"

#include <algorithm>
#include <cmath>

// Phases are rounded to float, as they were in training. They reach a thousand radians, where that shows.

namespace unbraid::htdemucs {
namespace {

/// [length, width / 2]: a sine and a cosine side by side, for each rate.
std::vector<float> interleaved_sinusoids(const Config& config, Index length) {
  const Index half = config.width() / 2;
  const auto decay = static_cast<float>(-std::log(config.max_period) / static_cast<double>(half));
  std::vector<float> table(length * half);
  for (Index channel = 0; channel < half; channel += 2) {
    const float rate = std::exp(static_cast<float>(channel) * decay);
    for (Index position = 0; position < length; ++position) {
      const float phase = static_cast<float>(position) * rate;
      table[position * half + channel] = std::sin(phase);
      table[position * half + channel + 1] = std::cos(phase);
    }
  }
  return table;
}

/// Half of the channels give the time, and half the frequency.
std::vector<float> spectrum_positions(const Config& config) {
  const Index half = config.width() / 2;
  const Index rows = Config::shortened(config.bins(), config.depth - 1);
  const std::vector<float> sinusoids = interleaved_sinusoids(config, std::max(rows, config.columns()));
  std::vector<float> table;
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < config.columns(); ++column) {
      for (const Index position : {column, row})
        table.insert(table.end(), sinusoids.begin() + position * half,
                     sinusoids.begin() + (position + 1) * half);
    }
  }
  return table;
}

/// All of the cosines, and then all of the sines.
std::vector<float> waveform_positions(const Config& config) {
  const Index half = config.width() / 2;
  const Index steps = Config::shortened(config.chunk_frames, config.depth - 1);
  std::vector<float> table(steps * config.width());
  for (Index channel = 0; channel < half; ++channel) {
    const float exponent = static_cast<float>(channel) / static_cast<float>(half - 1);
    const float period = std::pow(static_cast<float>(config.max_period), exponent);
    for (Index step = 0; step < steps; ++step) {
      const float phase = static_cast<float>(step) / period;
      table[step * config.width() + channel] = std::cos(phase);
      table[step * config.width() + half + channel] = std::sin(phase);
    }
  }
  return table;
}

}  // namespace

std::vector<float> positions_of(const Config& config, Branch branch) {
  std::vector<float> table =
      branch == Branch::spectrum ? spectrum_positions(config) : waveform_positions(config);
  for (float& value : table) value *= static_cast<float>(config.position_gain);
  return table;
}

}  // namespace unbraid::htdemucs
