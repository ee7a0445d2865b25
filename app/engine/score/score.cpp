#include "app/engine/score/score.h"

#include <algorithm>
#include <cmath>

#include "app/engine/song/song.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/decoder.h"
#include "dsp/io/ni_stems.h"
#include "dsp/os/file_status.h"
#include "dsp/signal/summed_stems.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr double kSilentShare = 1e-6;

std::optional<fs::path> stem_file(const fs::path& folder, const std::string& name) {
  for (const char* extension : {".wav", ".flac"}) {
    for (const std::string& spelling : {name, lower_case(name)}) {
      if (fs::path file = folder / (spelling + extension); file_id(file)) return file;
    }
  }
  return std::nullopt;
}

bool is_scorable(const fs::path& path) {
  return (has_ni_stems_name(path) && !path.filename().string().starts_with("._")) ||
         stem_file(path, "mixture");
}

Song open_mixture(const fs::path& song, const std::stop_token& stop) {
  if (has_ni_stems_name(song)) return open_song(song, {.stop = stop, .stream = 0});
  const std::optional<fs::path> file = stem_file(song, "mixture");
  if (!file) throw file_error(song, "has no mixture");
  return open_song(*file, {.stop = stop});
}

/// Null if the song has no such stem.
std::shared_ptr<AudioSource> load_truth(const fs::path& song, const std::string& name,
                                        const std::stop_token& stop) {
  if (!has_ni_stems_name(song)) {
    const std::optional<fs::path> file = stem_file(song, name);
    return file ? decode_audio(*file, {.stop = stop}).audio : nullptr;
  }
  const auto* const stem = std::ranges::find(kNiStemOrder, lower_case(name));
  if (stem == kNiStemOrder.end()) return nullptr;
  return decode_audio(song, {.stop = stop, .stream = 1 + static_cast<int>(stem - kNiStemOrder.begin())})
      .audio;
}

/// Sums of products of a true stem and its estimate. Mono counts as two equal channels.
struct Energies {
  double truth = 0;
  double estimate = 0;
  double error = 0;

  void add(ConstAudioView true_audio, ConstAudioView estimated) {
    for (int channel = 0; channel < 2; ++channel) {
      const auto wanted = true_audio[channel % true_audio.channels()];
      const auto got = estimated[channel % estimated.channels()];
      for (std::size_t frame = 0; frame < wanted.size(); ++frame) {
        const double a = wanted[frame];
        const double b = got[frame];
        truth += a * a;
        estimate += b * b;
        error += (a - b) * (a - b);
      }
    }
  }

  StemScore score() const {
    // Bounds keep a perfect or a silent estimate a number, which can be sorted and written as JSON.
    const auto decibels = [](double signal, double noise) {
      constexpr double kBound = 200;
      if (signal <= 0) return -kBound;
      return noise <= 0 ? kBound : std::clamp(10 * std::log10(signal / noise), -kBound, kBound);
    };
    const double product = (truth + estimate - error) / 2;
    const double projected = product * product / truth;
    return {decibels(truth, error), decibels(projected, estimate - projected)};
  }
};

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

}  // namespace

std::vector<fs::path> find_scorable_songs(const fs::path& path) {
  if (is_scorable(path)) return {path};
  std::vector<fs::path> songs;
  std::error_code code;
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::skip_permission_denied, code);
       !code && entry != end(entry); entry.increment(code)) {
    if (is_scorable(entry->path())) songs.push_back(entry->path());
  }
  if (code) throw file_error(path, "read the folder", code);
  if (songs.empty()) {
    throw file_error(path,
                     "holds no songs with true stems: folders with mixture.wav or mixture.flac and a file "
                     "for each stem, or .stem.mp4 files");
  }
  std::ranges::sort(songs);
  return songs;
}

SongScore score_song(const fs::path& song, const Model& model, const SeparationSettings& settings,
                     const Workers& workers, const std::function<void(double fraction)>& on_progress) {
  const StemLayout& layout = model.layout();
  const std::vector<std::string> names = layout.ids();
  const Song mixture = open_mixture(song, workers.stop);
  const AudioShape shape = mixture.shape();
  std::vector<std::shared_ptr<AudioSource>> truths;
  for (const std::string& name : names) {
    const auto& truth = truths.emplace_back(load_truth(song, name, workers.stop));
    if (truth && truth->shape().rate != shape.rate) {
      throw file_error(song, concat("its ", name, " and its mixture have different sample rates"));
    }
  }
  if (std::ranges::count(truths, nullptr) == std::ssize(truths)) {
    throw file_error(song, "has none of the model's stems: " + join(names, ", "));
  }

  const Profile& profile = mixture.profile;
  std::vector<Energies> energies(names.size());
  naming_file(song, [&] {
    constexpr Frame kBlockFrames = 1 << 15;
    const std::unique_ptr<AudioSource> leaves =
        model.open(*mixture.decoded.audio, profile, settings, workers);
    SummedStems stems(*leaves, layout.leaf_count(), layout.leaves_of_each());
    AudioBuffer estimates;
    AudioBuffer truth;
    for (Frame start = 0; start < shape.frames; start += kBlockFrames) {
      const Frame frames = std::min(kBlockFrames, shape.frames - start);
      stems.read(start, estimates.reshape(stems.shape().channels, frames));
      for (int stem = 0; stem < std::ssize(names); ++stem) {
        silence(truth.reshape(truths[stem] ? truths[stem]->shape().channels : 1, frames));
        if (truths[stem]) truths[stem]->read(start, truth);
        energies[stem].add(truth, estimates.view().channel_range(stem * shape.channels, shape.channels));
      }
      if (on_progress) on_progress(static_cast<double>(start + frames) / static_cast<double>(shape.frames));
    }
  });

  const double mixture_energy = profile.rms * profile.rms * 2 * static_cast<double>(shape.frames);
  SongScore result;
  for (std::size_t stem = 0; stem < names.size(); ++stem) {
    const bool silent = energies[stem].truth <= kSilentShare * mixture_energy;
    result.stems.push_back(silent ? std::nullopt : std::optional(energies[stem].score()));
    if (silent && layout.heads_of(Role::vocals) == std::vector{names[stem]} && mixture_energy > 0) {
      result.vocal_share = energies[stem].estimate / mixture_energy;
    }
  }
  return result;
}

StemScores median_scores(std::span<const SongScore> songs) {
  StemScores medians(songs.empty() ? 0 : songs.front().stems.size());
  for (std::size_t stem = 0; stem < medians.size(); ++stem) {
    std::vector<double> sdrs;
    std::vector<double> si_sdrs;
    for (const SongScore& song : songs) {
      if (!song.stems[stem]) continue;
      sdrs.push_back(song.stems[stem]->sdr);
      si_sdrs.push_back(song.stems[stem]->si_sdr);
    }
    if (!sdrs.empty()) medians[stem] = StemScore{median(sdrs), median(si_sdrs)};
  }
  return medians;
}

}  // namespace unbraid
