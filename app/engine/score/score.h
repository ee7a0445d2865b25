#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "model/separation/settings.h"
#include "model/store/model.h"

namespace unbraid {

/// In dB, over a whole song and all of its channels.
struct StemScore {
  double sdr = 0;
  double si_sdr = 0;  // after the truth has been scaled to fit the estimate best
};

/// One for each of a model's stems, parents too. None where the true stem is missing, or 60 dB below the
/// mixture.
using StemScores = std::vector<std::optional<StemScore>>;

struct SongScore {
  StemScores stems;
  /// For a song with no singer: the energy of the estimated vocals over that of the mixture.
  std::optional<double> vocal_share;
};

/// The songs with true stems at or under `path`, by name: NI Stems files, and folders in MUSDB's layout,
/// which hold `mixture` and a file for each stem as WAV or FLAC. Throws if there are none.
std::vector<std::filesystem::path> find_scorable_songs(const std::filesystem::path& path);

/// Separates one such song. `on_progress` is called on this thread.
SongScore score_song(const std::filesystem::path& song, const Model& model,
                     const SeparationSettings& settings, const Workers& workers = {},
                     const std::function<void(double fraction)>& on_progress = {});

/// For each stem, over the songs in which it is not silent.
StemScores median_scores(std::span<const SongScore> songs);

}  // namespace unbraid
