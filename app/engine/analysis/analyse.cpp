#include "app/engine/analysis/analyse.h"

#include <cmath>

#include "app/engine/analysis/mono_parts.h"
#include "app/engine/song/song.h"
#include "dsp/analysis/interpret.h"
#include "dsp/analysis/loudness.h"
#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/file.h"
#include "dsp/os/housekeeping.h"
#include "dsp/os/user_folders.h"
#include "model/beats/beat_network.h"
#include "model/store/model.h"

namespace unbraid {
namespace {

std::filesystem::path cache_entry(const Profile& profile, const Analyser& analyser) {
  ContentHash key;
  key.add(concat(version(), ' ', analysis::kAnalyserRevision, ' ', profile.hash));
  if (analyser.network) key.add(analyser.network->hash());
  return cache_folder() / "analysis" / (key.hex() + ".json");
}

void keep(const std::filesystem::path& entry, const Analysis& analysis) {
  constexpr std::size_t kMostEntries = 50'000;
  prune_cache(entry.parent_path(), kMostEntries);
  try {
    write_file_atomically(entry, to_json(analysis));
  } catch (const Error&) {
    return;  // a cache that fails costs only time
  }
}

void check_length(double seconds) {
  if (seconds > kMaxAnalysisHours * 3600.0)
    throw Error(concat("is too long to analyse; the limit is ", kMaxAnalysisHours, " hours"));
}

/// The RMS, without any constant offset.
double level_of(const Profile& profile) {
  return std::sqrt(std::max(0.0, profile.rms * profile.rms - profile.mean * profile.mean));
}

/// Reports progress as that of the part of the whole from `start` to `end`.
std::function<void(double)> progress_between(double start, double end, const Analyser& analyser) {
  return [=, &analyser](double fraction) {
    if (analyser.on_progress) analyser.on_progress(std::lerp(start, end, fraction));
  };
}

analysis::MarkedBeats ask_network(AudioSource& song, const Profile& profile, const Analyser& analyser) {
  MonoParts mono(song, 1, {Leaves{0}}, profile);
  const BeatOdds odds = analyser.network->listen(mono, analyser.workers, progress_between(0, 0.5, analyser));
  return analysis::pick_beats(odds.beat, odds.downbeat, static_cast<double>(beats::kRate) / beats::kHop);
}

Analysis listen(AudioSource& song, const Profile& profile, const Analyser& analyser) {
  constexpr double kSilence = 5e-5;  // above the dither of 16 bits
  if (level_of(profile) < kSilence) return {};
  std::optional<analysis::MarkedBeats> marked;
  if (analyser.network) marked = ask_network(song, profile, analyser);
  const Model model = load_builtin_model();
  const std::unique_ptr<AudioSource> own_stems =
      analyser.stems != nullptr ? nullptr : model.open(song, profile, {}, analyser.workers);
  AudioSource& stems = own_stems ? *own_stems : *analyser.stems;
  std::vector<Leaves> roles;
  roles.reserve(kRoles.size());
  for (const Role role : kRoles) roles.push_back(model.layout().leaves_with(role));
  MonoParts parts(stems, model.layout().leaf_count(), std::move(roles), profile);
  const analysis::Features features = analysis::extract_features(
      parts, level_of(profile), analyser.workers, progress_between(marked ? 0.5 : 0, 1, analyser));
  return analysis::interpret(features, marked, analyser.workers);
}

}  // namespace

std::optional<Analysis> cached_analysis(const Profile& profile, const Analyser& analyser) {
  constexpr std::int64_t kLargestEntry = 64 << 20;  // bytes
  try {
    return analysis_from_json(read_file(cache_entry(profile, analyser), kLargestEntry));
  } catch (const Error&) {
    return std::nullopt;
  }
}

Analysis analyse_song(AudioSource& song, const Profile& profile, const Analyser& analyser) {
  if (std::optional<Analysis> known = cached_analysis(profile, analyser)) return std::move(*known);
  check_length(song.shape().seconds());
  Analysis analysis = listen(song, profile, analyser);
  analysis.loudness = measure_loudness(song, analyser.workers.stop);
  if (!profile.hash.empty()) keep(cache_entry(profile, analyser), analysis);
  return analysis;
}

Analysis analyse_file(const std::filesystem::path& file, const Analyser& analyser) {
  const double estimate = probe_audio(file).seconds;
  naming_file(file, [&] { check_length(estimate); });
  const Song song = open_song(file, {analyser.workers.stop});
  if (analyser.on_notice) std::ranges::for_each(song.decoded.notices, analyser.on_notice);
  return naming_file(file, [&] { return analyse_song(*song.decoded.audio, song.profile, analyser); });
}

}  // namespace unbraid
