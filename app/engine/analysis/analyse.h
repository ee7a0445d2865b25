#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "dsp/base/thread_pool.h"
#include "dsp/music/analysis.h"
#include "dsp/signal/audio_source.h"
#include "dsp/signal/profile.h"

namespace unbraid {

class BeatNetwork;

constexpr int kMaxAnalysisHours = 6;

/// How to analyse. A stop that is requested of the workers ends the work with an Error of that kind.
struct Analyser {
  Workers workers;
  std::function<void(double fraction)> on_progress;  // called on the caller's thread
  std::shared_ptr<const BeatNetwork> network;        // none: the built-in tracker finds the beats
  /// What analyse_file's decoder has to say, such as that the file is cut off.
  std::function<void(const std::string&)> on_notice;
  /// The song's stems from `builtin`, where they are being made anyway. With none, it is separated here.
  AudioSource* stems = nullptr;
};

/// Listens to a mono or stereo song through the stems of `builtin`, so the answer does not depend on the
/// model that splits it. `profile` is that of all of the song. The answer is kept in the user's cache.
Analysis analyse_song(AudioSource& song, const Profile& profile, const Analyser& analyser = {});

/// Decodes the file first. A failure names it.
Analysis analyse_file(const std::filesystem::path& file, const Analyser& analyser = {});

/// What analyse_song would give at once, if anything. It reads one small file.
std::optional<Analysis> cached_analysis(const Profile& profile, const Analyser& analyser = {});

}  // namespace unbraid
