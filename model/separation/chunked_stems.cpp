#include "model/separation/chunked_stems.h"

#include <algorithm>
#include <cmath>

#include "model/separation/channel_map.h"

namespace unbraid {
namespace {

/// The level that the network's input is divided by.
double input_level(const NetworkInfo& info, const Profile& profile, bool raw) {
  constexpr double kUsualRms = 0.125;  // of a mix that such networks are trained on
  constexpr double kLeast = 1e-30;
  if (!info.track_normalised) return raw ? 1 : std::max(profile.rms / kUsualRms, kLeast);
  // Channels that cancel leave the downmix with no level to speak of.
  const double swing = std::sqrt(std::max(profile.rms * profile.rms - profile.mean * profile.mean, 0.0));
  return std::max({profile.deviation > 0.1 * swing ? profile.deviation : swing, 1e-4 * profile.rms, kLeast});
}

/// Shifted grids are spread evenly over half a second, where Demucs draws them at random.
std::vector<Frame> chunk_starts(const AudioShape& shape, Frame length, Frame step, int shifts) {
  std::vector<Frame> starts;
  for (int shift = 0; shift < shifts; ++shift) {
    starts.push_back(-std::min<Frame>(shape.rate / 2, step) * shift / shifts);
    while (starts.back() + length < shape.frames) starts.push_back(starts.back() + step);
  }
  std::ranges::sort(starts);
  return starts;
}

/// One chunk keeps about four threads busy. A listener would wait longer for the first of several.
int chunks_at_once(const Workers& workers) {
  return workers.priority == Priority::queue ? std::clamp(workers.threads() / 4, 1, 8) : 1;
}

/// As the published scores were measured: by reflection if over half of the chunk is there, else with zeros.
void fill_chunk(std::span<float> samples, Frame filled) {
  const bool reflect = 2 * filled > std::ssize(samples) + 1;
  for (Frame frame = filled; frame < std::ssize(samples); ++frame) {
    samples[frame] = reflect ? samples[2 * (filled - 1) - frame] : 0;
  }
}

}  // namespace

ChunkedStems::ChunkedStems(const Network& network, AudioSource& source, const Profile& profile,
                           const SeparationSettings& settings, const Workers& workers)
    : network_(network),
      source_(source),
      shape_(source.shape()),
      workers_(workers),
      raw_(settings.raw),
      fill_short_chunks_(settings.split && network.info().needs_full_chunks) {
  const NetworkInfo& info = network.info();
  shape_.channels *= static_cast<int>(info.stems.size());
  mean_ = info.track_normalised ? static_cast<float>(profile.mean) : 0;
  level_ = static_cast<float>(input_level(info, profile, raw_));
  if (settings.split) {
    length_ =
        settings.segment_seconds ? std::llround(*settings.segment_seconds * info.rate) : info.chunk_frames;
    step_ = std::max<Frame>(std::llround(static_cast<double>(length_) * (1 - settings.overlap)), 1);
  } else {
    step_ = length_ = shape_.frames + shape_.rate;  // with room for any shift
  }
  starts_ = chunk_starts(shape_, length_, step_, settings.shifts);
  for (int lane = 0; lane < (settings.split ? chunks_at_once(workers) : 1); ++lane) {
    lanes_.push_back(std::make_unique<Lane>(workers));
  }
}

/// Never zero, so dividing by the sum of the fades also undoes them where a chunk has no neighbour.
float ChunkedStems::fade(Frame position) const {
  const auto ramp = static_cast<int>(std::min(length_ - step_, length_ / 2));
  const auto from_edge = static_cast<int>(std::min(position, length_ - 1 - position));
  return static_cast<float>(std::min(from_edge, ramp) + 1) / static_cast<float>(ramp + 1);
}

void ChunkedStems::compute(Lane& lane, AudioBuffer& stems) const {
  const Frame filled = lane.source.frames();
  const Frame frames = fill_short_chunks_ ? length_ : filled;
  const std::vector<std::string>& names = network_.info().stems;
  const int channels = lane.source.channels();
  stems.reshape(shape_.channels, frames);
  if (!raw_ && peak(lane.source) == 0) return silence(stems);

  const AudioView mix = lane.mix.reshape(kNetworkChannels, frames);
  to_network_channels(lane.source, mix.frame_range(0, filled));
  for (int channel = 0; channel < kNetworkChannels; ++channel) {
    for (float& sample : mix[channel].first(filled)) sample = (sample - mean_) / level_;
    fill_chunk(mix[channel], filled);
  }
  if (channels == kNetworkChannels) {
    network_.separate(mix, stems, lane.workspace);
  } else {
    network_.separate(mix, lane.stereo_stems.reshape(2 * shape_.channels, frames), lane.workspace);
    from_network_channels(lane.stereo_stems, stems);
  }
  // The networks' authors give the mean back to every stem. Giving it to one keeps the sum right.
  const auto other =
      std::min<Index>(std::ranges::find(names, "other") - names.begin(), std::ssize(names) - 1);
  workers_.for_each(shape_.channels, [&](Index channel, int) {
    const float mean = raw_ || channel / channels == other ? mean_ : 0;
    const float level = level_;
    for (float& sample : stems[static_cast<int>(channel)]) sample = sample * level + mean;
  });
}

void ChunkedStems::compute_from(std::size_t first_chunk) {
  std::vector<std::pair<std::size_t, AudioBuffer>> batch;
  for (std::size_t chunk = first_chunk; chunk < starts_.size() && batch.size() < lanes_.size(); ++chunk) {
    if (computed_.contains(chunk)) break;
    const Frame frames = std::min(length_, shape_.frames - starts_[chunk]);
    source_.read(starts_[chunk], lanes_[batch.size()]->source.reshape(source_.shape().channels, frames));
    batch.emplace_back(chunk, spare_.empty() ? AudioBuffer() : std::move(spare_.back()));
    if (!spare_.empty()) spare_.pop_back();
  }
  workers_.for_each(std::ssize(batch), [&](Index lane, int) { compute(*lanes_[lane], batch[lane].second); });
  for (auto& [chunk, stems] : batch) computed_.emplace(chunk, std::move(stems));
}

void ChunkedStems::blend(Frame start, AudioView out) {
  const Frame end = start + out.frames();
  const auto first_reaching = [&](Frame position) -> std::size_t {
    return std::ranges::upper_bound(starts_, position - length_) - starts_.begin();
  };
  const std::size_t first = first_reaching(start);
  const std::size_t last = std::ranges::lower_bound(starts_, end) - starts_.begin();

  // A reader that goes in order still steps back a little, for the margins of its own blocks.
  const Frame look_back = 3 * Frame{shape_.rate};
  const std::size_t oldest = first_reaching(start - look_back);
  const std::size_t newest = first_reaching(end + look_back + length_) + lanes_.size();
  for (auto chunk = computed_.begin(); chunk != computed_.end();) {
    const bool wanted = chunk->first >= oldest && chunk->first < newest;
    if (!wanted && spare_.size() < lanes_.size()) spare_.push_back(std::move(chunk->second));
    chunk = wanted ? std::next(chunk) : computed_.erase(chunk);
  }

  weights_.assign(2 * out.frames(), 0);
  float* const total = weights_.data();
  float* const fades = total + out.frames();
  silence(out);
  for (std::size_t chunk = first; chunk < last; ++chunk) {
    if (!computed_.contains(chunk)) compute_from(chunk);
    const Frame from = std::max(start, starts_[chunk]);
    const Frame count = std::min(end, starts_[chunk] + length_) - from;
    const Frame offset = from - starts_[chunk];
    for (Frame frame = 0; frame < count; ++frame)
      total[from - start + frame] += fades[frame] = fade(offset + frame);
    for (int channel = 0; channel < out.channels(); ++channel) {
      const auto in = computed_[chunk][channel].subspan(offset, count);
      const auto sum = out[channel].subspan(from - start, count);
      for (Frame frame = 0; frame < count; ++frame) sum[frame] += fades[frame] * in[frame];
    }
  }
  for (int channel = 0; channel < out.channels(); ++channel) {
    const auto sum = out[channel];
    for (Frame frame = 0; frame < out.frames(); ++frame) sum[frame] /= total[frame];
  }
}

void ChunkedStems::read_inside(Frame start, AudioView out) {
  constexpr Frame kPieceFrames = 1 << 13;  // so that a long read holds no more chunks than a short one
  for (Frame done = 0; done < out.frames(); done += kPieceFrames) {
    blend(start + done, out.frame_range(done, std::min(kPieceFrames, out.frames() - done)));
  }
}

}  // namespace unbraid
