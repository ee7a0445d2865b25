#pragma once

#include <memory>
#include <span>

#include "dsp/base/index.h"

struct soxr;

namespace unbraid {

/// Changes the rate of one channel as it arrives. Output sample 0 lies at input sample 0, but each comes out
/// only once the filter has seen what follows it. Constructing one is safe on any thread.
class Resampler {
 public:
  /// `sharp` passes 91% of the band. `prompt` passes 85%, and holds samples back for half as long.
  enum class Filter { sharp, prompt };

  Resampler(int from_rate, int to_rate, Filter filter = Filter::sharp);

  /// The longest that a `prompt` one holds a sample back.
  static double prompt_lag_seconds(int from_rate, int to_rate);

  /// Takes all of `in`, and returns how many samples it wrote. What does not fit waits for the next call.
  Index process(std::span<const float> in, std::span<float> out);

  /// Ends the input, and returns how many more samples it wrote.
  Index flush(std::span<float> out);

 private:
  struct Free {
    void operator()(soxr* state) const;
  };

  Index run(const float* in, std::size_t count, std::span<float> out);
  void check(const char* error) const;

  int from_rate_;
  int to_rate_;
  std::unique_ptr<soxr, Free> state_;
};

}  // namespace unbraid
