#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <stop_token>

#include "app/plugin/core/clips.h"
#include "dsp/base/index.h"

namespace unbraid::plugin {

/// All that one instance has captured. Clips in another format than the track's are kept for when it returns
/// to that. Any thread but an audio callback may call any method.
class Capture {
 public:
  Clips clips() const;
  /// Rises with every change.
  Index revision() const { return revision_; }

  void add(const Clip& clip);

  /// Replaces everything with the clips of a saved song, and opens their recordings.
  void restore(Clips clips);

  /// Why some clips are missing, if any are.
  std::string missing() const;

 private:
  mutable std::mutex mutex_;
  Clips clips_;
  std::string missing_;
  std::atomic<Index> revision_ = 0;
};

/// Copies a mono or stereo file into a recording in `format`, as a clip that starts at `position`.
/// `progress` gets the share that is done.
Clip clip_from_file(AudioSource& file, Format format, Frame position,
                    const std::function<void(double)>& progress, const std::stop_token& stop);

}  // namespace unbraid::plugin
