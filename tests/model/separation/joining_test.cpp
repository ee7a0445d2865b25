#include <gtest/gtest.h>

#include <cmath>
#include <mutex>
#include <numeric>
#include <set>

#include "dsp/signal/stft.h"
#include "model/separation/chunked_stems.h"
#include "tests/support/errors.h"
#include "tests/support/networks.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

using Samples = std::vector<double>;

/// Depends on the place in the chunk and on the frame opposite, and is not linear, so that any other cut,
/// filling or level shows.
Samples probe(const Samples& chunk) {
  Samples out(chunk.size());
  for (std::size_t frame = 0; frame < chunk.size(); ++frame)
    out[frame] = chunk[frame] * frame / chunk.size() + std::tanh(chunk[chunk.size() - 1 - frame]);
  return out;
}

/// Every stem is the probe of the mix.
class ProbeNetwork final : public Network {
 public:
  explicit ProbeNetwork(NetworkInfo info) : info_(std::move(info)) {}

  const NetworkInfo& info() const override { return info_; }
  void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const override {
    for (int channel = 0; channel < stems.channels(); ++channel)
      std::ranges::copy(probe({mix[channel % 2].begin(), mix[channel % 2].end()}), stems[channel].begin());
    const std::lock_guard lock(mutex_);
    workspaces.insert(&workspace);
  }

  mutable std::set<const Workspace*> workspaces;

 private:
  NetworkInfo info_;
  mutable std::mutex mutex_;
};

std::shared_ptr<ProbeNetwork> probe_network(Joining joining, Frame chunk, Frame longest = 0) {
  return std::make_shared<ProbeNetwork>(NetworkInfo{.rate = 44100,
                                                    .stems = {"one", "two"},
                                                    .chunk_frames = chunk,
                                                    .track_normalised = joining == Joining::demucs,
                                                    .joining = joining,
                                                    .longest_chunk = longest});
}

/// Demucs's steps, on a whole song in memory.
Samples joined_as_demucs(Samples song, Frame length, Frame step) {
  const Frame frames = std::ssize(song);
  const double mean = std::reduce(song.begin(), song.end()) / frames;
  for (double& sample : song) sample -= mean;
  const double deviation =
      std::sqrt(std::inner_product(song.begin(), song.end(), song.begin(), 0.0) / (frames - 1));
  Samples sum(frames);
  Samples weights(frames);
  for (Frame start = 0; start < frames; start += step) {
    const Frame kept = std::min(length, frames - start);
    const Frame lead = (length - kept) / 2;
    Samples chunk(length);
    for (Frame at = std::max<Frame>(start - lead, 0); at < start + kept; ++at)
      chunk[at - start + lead] = song[at] / deviation;
    const Samples out = probe(chunk);
    for (Frame frame = 0; frame < kept; ++frame) {
      const Frame weight = frame < length / 2 ? frame + 1 : length - frame;
      sum[start + frame] += weight * out[lead + frame];
      weights[start + frame] += weight;
    }
  }
  for (Frame frame = 0; frame < frames; ++frame) sum[frame] = sum[frame] / weights[frame] * deviation + mean;
  return sum;
}

/// MSST's steps, likewise.
Samples joined_as_msst(const Samples& song, Frame length, Frame step) {
  const Frame border = std::ssize(song) > 2 * (length - step) ? length - step : 0;
  const Frame frames = std::ssize(song) + 2 * border;
  const Frame fade = length / 10;
  Samples sum(frames);
  Samples weights(frames);
  for (Frame start = 0; start < frames; start += step) {
    const Frame kept = std::min(length, frames - start);
    Samples chunk(length);
    for (Frame frame = 0; frame < (kept > length / 2 ? length : kept); ++frame)
      chunk[frame] = song[reflect_index(start + reflect_index(frame, kept) - border, std::ssize(song))];
    const Samples out = probe(chunk);
    for (Frame frame = 0; frame < kept; ++frame) {
      const double rising = start == 0 ? 1 : frame / (fade - 1.0);
      const double weight = std::min({rising, 1.0, (length - 1 - frame) / (fade - 1.0)});
      sum[start + frame] += weight * out[frame];
      weights[start + frame] += weight;
    }
  }
  for (Frame frame = 0; frame < frames; ++frame) sum[frame] /= weights[frame];
  return {sum.begin() + border, sum.end() - border};
}

AudioBuffer noise_with_a_mean(int channels, Frame frames) {
  AudioBuffer song = test::noise(channels, frames);
  for (int channel = 0; channel < channels; ++channel) {
    for (float& sample : song[channel]) sample += 0.05F;
  }
  return song;
}

double agreement_with(const Samples& expected, const AudioBuffer& stems) {
  return test::agreement_db(std::vector<float>(expected.begin(), expected.end()), stems[0]);
}

}  // namespace

TEST(Joining, FollowsDemucs) {
  for (const Frame length : {1000, 1001}) {
    for (const Frame frames : {2, 400, 750, 751, 1000, 1001, 2777}) {
      const AudioBuffer song = noise_with_a_mean(1, frames);
      const Samples samples(song[0].begin(), song[0].end());
      const auto network = probe_network(Joining::demucs, length, length);
      const AudioBuffer stems = test::separate_all(network, song, {.overlap = 0.25, .raw = true});
      EXPECT_GT(agreement_with(joined_as_demucs(samples, length, 750), stems), 110) << frames;
      if (frames > length) continue;
      const AudioBuffer one_pass = test::separate_all(network, song, {.split = false, .raw = true});
      EXPECT_GT(agreement_with(joined_as_demucs(samples, length, length), one_pass), 110) << frames;
    }
  }
}

TEST(Joining, FollowsMsst) {
  for (const Frame length : {1200, 1201}) {
    for (const int passes : {2, 3, 4}) {
      for (const Frame frames : {1, 600, 601, 1200, 1201, 1203, 1803, 3333}) {
        const AudioBuffer song = noise_with_a_mean(1, frames);
        const AudioBuffer stems = test::separate_all(probe_network(Joining::msst, length), song,
                                                     {.overlap = 1 - 1.0 / passes, .raw = true});
        const Samples expected = joined_as_msst({song[0].begin(), song[0].end()}, length, length / passes);
        EXPECT_GT(agreement_with(expected, stems), 100) << frames << " in " << passes;
      }
    }
  }
}

TEST(Joining, ChunksThatOnlyTouchLoseNoFrame) {
  const AudioBuffer song = test::noise(1, 2000);
  Samples expected = probe({song[0].begin(), song[0].begin() + 1000});
  std::ranges::copy(probe({song[0].begin() + 1000, song[0].end()}), std::back_inserter(expected));
  const auto network = probe_network(Joining::msst, 1000);
  EXPECT_GT(agreement_with(expected, test::separate_all(network, song, {.overlap = 0, .raw = true})), 120);
}

TEST(Joining, ARangeEqualsARunFromTheTopWhateverTheThreads) {
  BufferSource source(noise_with_a_mean(2, 30'000), 44100);
  for (const Joining joining : {Joining::demucs, Joining::msst}) {
    for (const SeparationSettings& settings : {SeparationSettings{.overlap = 0.75}, {.shifts = 3}}) {
      const auto network = probe_network(joining, 5000);
      const AudioBuffer whole = test::separate_all(network, source.read_all(), settings, 44100, 9);
      Separator separator(network, source, scan_profile(source), settings);
      for (const auto& [start, frames] : {std::pair{29'001, 999}, {5, 1}, {9000, 8000}}) {
        AudioBuffer part(4, frames);
        separator.read(start, part);
        EXPECT_EQ(test::max_difference(whole.view().frame_range(start, frames), part), 0) << start;
      }
    }
  }
}

TEST(Joining, RefusesALongerChunkThanTheNetworkTakes) {
  const auto network = probe_network(Joining::demucs, 22'050, 22'050);
  const auto separating = [&](const SeparationSettings& settings, Frame frames) {
    return [=] { test::separate_all(network, AudioBuffer(1, frames), settings); };
  };
  EXPECT_NO_THROW(separating({.segment_seconds = 0.5}, 100)());
  EXPECT_THAT(separating({.segment_seconds = 0.51}, 100), test::fails_with("at most 0.5 s", "0.51 s"));
  EXPECT_NO_THROW(separating({.split = false}, 22'050)());
  EXPECT_THAT(separating({.split = false}, 22'051), test::fails_with("one pass", "0.5 s"));
  EXPECT_THAT(separating({.split = false, .shifts = 2}, 22'050), test::fails_with("with shifts"));
}

TEST(Joining, TheMeanGoesToOtherOrIsLeftForTheRest) {
  const auto stems_with_mean = [](NetworkInfo info) {
    info.rate = 44100;
    info.chunk_frames = 100;
    info.track_normalised = true;
    AudioBuffer steady(1, 100);
    std::ranges::fill(steady[0], 0.5F);
    BufferSource source(steady, 44100);
    const ProbeNetwork network(info);
    const AudioBuffer stems = ChunkedStems(network, source, scan_profile(source), {}, {}).read_all();
    std::string names;
    for (int stem = 0; stem < stems.channels(); ++stem)
      names += stems[stem][50] == 0.5F ? info.stems[stem] : "";
    return names;
  };
  EXPECT_EQ(stems_with_mean({.stems = {"bass", "Other", "vocals"}}), "Other");
  EXPECT_EQ(stems_with_mean({.stems = {"kick", "snare"}}), "snare");
  EXPECT_EQ(stems_with_mean({.stems = {"vocals"}}), "");
  EXPECT_EQ(stems_with_mean({.stems = {"bass", "other"}, .remainder = "rest"}), "");
  EXPECT_EQ(stems_with_mean({.stems = {"bass", "drums"}, .partial = true}), "");
}

TEST(Joining, FewerChunksRunAtOnceIfEachNeedsMuchMemory) {
  const auto chunks_at_once = [](Index bytes) {
    const auto network = std::make_shared<ProbeNetwork>(
        NetworkInfo{.rate = 44100, .stems = {"one", "two"}, .chunk_frames = 1000, .chunk_bytes = bytes});
    test::separate_all(network, test::noise(1, 9000), {}, 44100, 16);
    return network->workspaces.size();
  };
  EXPECT_EQ(chunks_at_once(0), 4U);
  EXPECT_EQ(chunks_at_once(150 << 20), 2U);
  EXPECT_EQ(chunks_at_once(193 << 20), 1U);
}

}  // namespace unbraid
