#include "model/separation/separator.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/signal/resampled_source.h"
#include "model/separation/chunked_stems.h"
#include "model/separation/folded_stems.h"

namespace unbraid {

Separator::Separator(std::shared_ptr<const Network> network, AudioSource& source, const Profile& profile,
                     const SeparationSettings& settings, const Workers& workers, Residual residual)
    : network_(std::move(network)) {
  settings.validate();
  const AudioShape input = source.shape();
  if (input.channels < 1 || input.channels > kNetworkChannels) {
    throw Error(concat("cannot separate ", input.channels, " channels; mix them down to two first"));
  }
  // Each shift of a single pass keeps all of its stems in memory.
  if (const double limit = kMaxUnsplitSeconds / settings.shifts; !settings.split && input.seconds() > limit) {
    throw Error(concat("is ", fixed(input.seconds(), 0), " s long, and the limit for one pass is ",
                       fixed(limit, 0), " s",
                       settings.shifts > 1 ? concat(" with ", settings.shifts, " shifts") : ""));
  }
  const auto add = [this]<class Stage>(std::unique_ptr<Stage> stage) -> Stage& {
    return static_cast<Stage&>(*stages_.emplace_back(std::move(stage)));
  };
  const auto at_rate = [&](AudioSource& audio, int rate) -> AudioSource& {
    if (audio.shape().rate == rate) return audio;
    return add(std::make_unique<ResampledSource>(audio, rate, workers));
  };
  const int network_rate = network_->info().rate;
  auto& chunked = add(
      std::make_unique<ChunkedStems>(*network_, at_rate(source, network_rate), profile, settings, workers));
  step_frames_ = chunked.step() * input.rate / network_rate;
  auto& stems = add(std::make_unique<SourceRange>(at_rate(chunked, input.rate), 0, input.frames));
  if (residual == Residual::fold && !settings.raw && covers_the_mix(network_->info()))
    add(std::make_unique<FoldedStems>(source, stems, workers));
}

Separator::~Separator() = default;

}  // namespace unbraid
