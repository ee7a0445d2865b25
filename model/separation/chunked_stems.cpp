#include "model/separation/chunked_stems.h"

#include <algorithm>
#include <cmath>

#include "dsp/signal/stem_layout.h"
#include "model/separation/channel_map.h"

namespace unbraid {
namespace {

/// The level that the network's input is divided by.
double input_level(const NetworkInfo& info, const Profile& profile, Frame frames, bool raw) {
  constexpr double kUsualRms = 0.125;  // of a mix that such networks are trained on
  constexpr double kLeast = 1e-30;
  if (!info.track_normalised) return raw ? 1 : std::max(profile.rms / kUsualRms, kLeast);
  // Channels that cancel leave the downmix with no level to speak of.
  const double swing = std::sqrt(std::max(profile.rms * profile.rms - profile.mean * profile.mean, 0.0));
  const double deviation = profile.deviation > 0.1 * swing ? profile.deviation : swing;
  const bool unbiased = info.joining == Joining::demucs && frames > 1;
  const double correction = unbiased ? std::sqrt(static_cast<double>(frames) / (frames - 1)) : 1;
  return std::max({deviation * correction, 1e-4 * profile.rms, kLeast});
}

/// The networks' authors give the song's mean back to every stem. Giving it to one keeps the sum right, and
/// where the stems are only a part of the song it belongs to the rest.
Index stem_with_mean(const NetworkInfo& info) {
  if (info.partial || !info.remainder.empty() || info.stems.size() == 1) return -1;
  const auto other = std::ranges::find_if(info.stems, is_catch_all);
  return std::min<Index>(other - info.stems.begin(), std::ssize(info.stems) - 1);
}

/// One chunk keeps about four threads busy. A listener would wait longer for the first of several.
int chunks_at_once(const Network& network, Frame length, const Workers& workers) {
  constexpr int kOnDevice = 4;              // while a graphics card has one, the threads transform the others
  constexpr double kMostBytes = 384 << 20;  // for all of them; two of HTDemucs would take it past 700 MB
  if (workers.priority != Priority::queue) return 1;
  if (workers.threads() > 1 && !network.device().empty()) return kOnDevice;
  const NetworkInfo& info = network.info();
  const int wanted = std::clamp(workers.threads() / 4, 1, 8);
  if (info.chunk_bytes == 0) return wanted;
  const double bytes = static_cast<double>(info.chunk_bytes) * length / info.chunk_frames;
  return static_cast<int>(std::clamp<double>(kMostBytes / bytes, 1, wanted));
}

}  // namespace

ChunkedStems::ChunkedStems(const Network& network, AudioSource& source, const Profile& profile,
                           const SeparationSettings& settings, const Workers& workers)
    : network_(network),
      source_(source),
      shape_(source.shape()),
      workers_(workers),
      raw_(settings.raw),
      grid_(network.info(), shape_.frames, settings, *settings.for_network(network.info()).overlap),
      stem_with_mean_(stem_with_mean(network.info())) {
  const NetworkInfo& info = network.info();
  shape_.channels *= static_cast<int>(info.stems.size());
  mean_ = info.track_normalised ? static_cast<float>(profile.mean) : 0;
  level_ = static_cast<float>(input_level(info, profile, shape_.frames, raw_));
  const int lanes = settings.split ? chunks_at_once(network, grid_.length(), workers) : 1;
  for (int lane = 0; lane < lanes; ++lane) lanes_.push_back(std::make_unique<Lane>(workers));
}

void ChunkedStems::read_mirrored(Frame start, AudioView out) {
  const auto read_backwards = [&](Frame first, AudioView part) {
    source_.read(first, part);
    for (int channel = 0; channel < part.channels(); ++channel) std::ranges::reverse(part[channel]);
  };
  const Frame before = std::clamp<Frame>(-start, 0, out.frames());
  const Frame after = std::clamp<Frame>(start + out.frames() - shape_.frames, 0, out.frames());
  source_.read(start, out);
  if (!grid_.mirrored()) return;
  if (before > 0) read_backwards(-start - before + 1, out.frame_range(0, before));
  if (after > 0) read_backwards(shape_.frames - 1 - after, out.frame_range(out.frames() - after, after));
}

void ChunkedStems::prepare_mix(const Chunk& chunk, ConstAudioView source, AudioView mix) const {
  const Frame heard = source.frames();
  to_network_channels(source, mix.frame_range(0, heard));
  for (int channel = 0; channel < kNetworkChannels; ++channel) {
    const std::span<float> samples = mix[channel];
    for (float& sample : samples.first(heard)) sample = (sample - mean_) / level_;
    std::ranges::fill(samples.first(chunk.zeros_before), 0.0F);
    for (Frame frame = heard; frame < mix.frames(); ++frame)
      samples[frame] = chunk.filled_by_reflection ? samples[2 * (heard - 1) - frame] : 0;
  }
}

void ChunkedStems::compute(const Chunk& chunk, Lane& lane, AudioBuffer& stems) const {
  const int channels = lane.source.channels();
  stems.reshape(shape_.channels, chunk.frames);
  if (!raw_ && peak(lane.source) == 0) return silence(stems);

  const AudioView mix = lane.mix.reshape(kNetworkChannels, chunk.frames);
  prepare_mix(chunk, lane.source, mix);
  if (channels == kNetworkChannels) {
    network_.separate(mix, stems, lane.workspace);
  } else {
    network_.separate(mix, lane.stereo_stems.reshape(2 * shape_.channels, chunk.frames), lane.workspace);
    from_network_channels(lane.stereo_stems, stems);
  }
  workers_.for_each(shape_.channels, [&](Index channel, int) {
    const float mean = raw_ || channel / channels == stem_with_mean_ ? mean_ : 0;
    const float level = level_;
    for (float& sample : stems[static_cast<int>(channel)]) sample = sample * level + mean;
  });
}

void ChunkedStems::compute_from(std::size_t first_chunk) {
  // A network whose graphics card has failed takes fewer.
  lanes_.resize(std::min<Index>(std::ssize(lanes_), chunks_at_once(network_, grid_.length(), workers_)));
  std::vector<std::pair<std::size_t, AudioBuffer>> batch;
  for (std::size_t place = first_chunk; place < grid_.size() && batch.size() < lanes_.size(); ++place) {
    if (computed_.contains(place)) break;
    const Chunk chunk = grid_[place];
    AudioBuffer& heard = lanes_[batch.size()]->source;
    read_mirrored(chunk.start - chunk.lead, heard.reshape(source_.shape().channels, chunk.heard));
    batch.emplace_back(place, spare_.empty() ? AudioBuffer() : std::move(spare_.back()));
    if (!spare_.empty()) spare_.pop_back();
  }
  workers_.for_each(std::ssize(batch), [&](Index lane, int) {
    compute(grid_[batch[lane].first], *lanes_[lane], batch[lane].second);
  });
  for (auto& [place, stems] : batch) computed_.emplace(place, std::move(stems));
}

void ChunkedStems::blend(Frame start, AudioView out) {
  const Frame end = start + out.frames();
  const std::size_t first = grid_.first_reaching(start);
  const std::size_t last = grid_.first_from(end);

  // A reader that goes in order still steps back a little, for the margins of its own blocks.
  const Frame look_back = 3 * Frame{shape_.rate};
  const std::size_t oldest = grid_.first_reaching(start - look_back);
  const std::size_t newest = grid_.first_reaching(end + look_back + grid_.length()) + lanes_.size();
  for (auto chunk = computed_.begin(); chunk != computed_.end();) {
    const bool wanted = chunk->first >= oldest && chunk->first < newest;
    if (!wanted && spare_.size() < lanes_.size()) spare_.push_back(std::move(chunk->second));
    chunk = wanted ? std::next(chunk) : computed_.erase(chunk);
  }

  weights_.assign(2 * out.frames(), 0);
  float* const total = weights_.data();
  float* const fades = total + out.frames();
  silence(out);
  for (std::size_t place = first; place < last; ++place) {
    if (!computed_.contains(place)) compute_from(place);
    const Chunk chunk = grid_[place];
    const Frame from = std::max(start, chunk.start);
    const Frame count = std::min(end, chunk.start + grid_.length()) - from;
    const Frame offset = from - chunk.start;
    for (Frame frame = 0; frame < count; ++frame) {
      fades[frame] = grid_.weight(offset + frame);
      total[from - start + frame] += fades[frame];
    }
    for (int channel = 0; channel < out.channels(); ++channel) {
      const auto in = computed_[place][channel].subspan(chunk.lead + offset, count);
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
