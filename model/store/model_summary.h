#pragma once

#include "model/store/model_store.h"

namespace unbraid {

/// The length of the song that times are given for.
constexpr double kUsualSongSeconds = 240;

/// What someone who is choosing a model wants to know of it.
struct ModelSummary {
  std::vector<std::string> stems;  // the leaves
  std::string gives;               // the same in words, or why there are none
  /// False for a recipe that cannot work, and for a network with too many stems to run by itself.
  bool usable = false;
  std::int64_t download_bytes = 0;  // that are still to be fetched
  /// To be shown before that download, unless it is empty.
  std::string licence_warning;
  /// An estimate for a usual song on all of this machine's cores. A network that was added from a file has
  /// one once it has been checked.
  std::optional<double> song_seconds;
  std::optional<CheckResult> check;
};

/// Reads no weights, and does not throw for a name that the store lists.
ModelSummary summarise(const ModelStore& store, const std::string& name);

/// No more exact than an estimate is: "8 s", "40 s", "12 min" or "1.5 h".
std::string rough_time_text(double seconds);

}  // namespace unbraid
