#pragma once

#include <memory>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/signal/audio_source.h"
#include "dsp/signal/profile.h"
#include "model/separation/network.h"
#include "model/separation/settings.h"

namespace unbraid {

/// Whether a network's stems are meant to add up to all that it hears.
inline bool covers_the_mix(const NetworkInfo& info) {
  return info.stems.size() > 1 && info.remainder.empty() && !info.partial;
}

/// What becomes of the difference between a source and the sum of its stems.
enum class Residual {
  fold,   // it is shared out among them, unless they are `raw` or do not cover the mix
  leave,  // to whoever averages them, and folds the average
};

/// One network's stems of a mono or stereo source, at its rate and length, computed as they are read.
///
/// Any range gives the same samples as a run from the top, whatever the number of threads, and reading in
/// order computes each chunk once. A read that is cancelled
/// throws, and leaves the separator usable. The source must outlive it.
class Separator final : public AudioSource {
 public:
  Separator(std::shared_ptr<const Network> network, AudioSource& source, const Profile& profile,
            const SeparationSettings& settings = {}, const Workers& workers = {},
            Residual residual = Residual::fold);
  ~Separator() override;

  const std::vector<std::string>& stems() const { return network_->info().stems; }

  /// It has `stems().size()` times the source's channels.
  AudioShape shape() const override { return stages_.back()->shape(); }

  /// Chunks start this many source frames apart. The cheapest range to read after a jump is the part of
  /// such a step that the chunk before it does not overlap.
  Frame step_frames() const { return step_frames_; }

 private:
  void read_inside(Frame start, AudioView out) override { stages_.back()->read(start, out); }

  std::shared_ptr<const Network> network_;
  std::vector<std::unique_ptr<AudioSource>> stages_;  // each reads from those before it
  Frame step_frames_ = 0;
};

}  // namespace unbraid
