#include "model/recipe/averaged_stems.h"

#include <algorithm>

namespace unbraid {

AveragedStems::AveragedStems(const StagePlan& stage, AudioSource& input,
                             std::vector<std::unique_ptr<Separator>> networks)
    : input_(input), shape_(input.shape()), has_remainder_(stage.outputs.back().is_remainder()) {
  shape_.channels *= static_cast<int>(stage.outputs.size());
  const std::vector<std::string> names = stage.networks();
  for (std::size_t index = 0; index < names.size(); ++index) {
    Contributor contributor{.stems = std::move(networks[index])};
    const std::vector<std::string>& stems = contributor.stems->stems();
    for (int output = 0; output < std::ssize(stage.outputs); ++output) {
      for (const Term& term : stage.outputs[output].terms) {
        if (term.network != names[index]) continue;
        const auto stem = static_cast<int>(std::ranges::find(stems, term.stem) - stems.begin());
        contributor.routes.push_back({.stem = stem, .output = output, .weight = term.weight});
      }
    }
    contributors_.push_back(std::move(contributor));
  }
}

void AveragedStems::read_inside(Frame start, AudioView out) {
  const int channels = input_.shape().channels;
  silence(out);
  for (const auto& [source, routes] : contributors_) {
    const AudioView stems = buffer_.reshape(source->shape().channels, out.frames());
    source->read(start, stems);
    for (const auto& [stem, output, weight] : routes)
      add(stems.channel_range(stem * channels, channels), out.channel_range(output * channels, channels),
          weight);
  }
  if (!has_remainder_) return;
  const int last = out.channels() - channels;
  const AudioView remainder = out.channel_range(last, channels);
  input_.read(start, remainder);
  for (int first = 0; first < last; first += channels) add(out.channel_range(first, channels), remainder, -1);
}

}  // namespace unbraid
