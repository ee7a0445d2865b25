#pragma once

#include <atomic>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <tuple>
#include <vector>

#include "dsp/signal/audio_source.h"
#include "dsp/view/peak_pyramid.h"
#include "dsp/view/spectrogram.h"
#include "dsp/view/viewport.h"

namespace unbraid {

/// A stretch of the lanes' own samples.
struct SampleWindow {
  FrameRange range;
  AudioBuffer audio;  // [lanes * channels, frames]
};

/// All that is needed to draw the lanes of one source. A low-priority thread reads the audio, what is on
/// screen first; the drawing thread takes whatever is there, and never waits for a read. Viewports here are
/// in device pixels.
class LanePictures {
 public:
  /// `shape` is that of the source, whose channels are shared equally between `lanes`.
  LanePictures(const AudioShape& shape, int lanes);

  const AudioShape& shape() const { return shape_; }
  int lane_channels() const { return shape_.channels / lanes_; }

  /// Only the analysing thread reads `source`. Pictures stay as they are until `refresh` names their range.
  void set_source(std::shared_ptr<AudioSource> source);
  /// The audio of `range` has changed. Its old pictures are shown until the new ones are ready.
  void refresh(FrameRange range);
  /// What is on screen, and which lanes show a spectrogram.
  void look_at(const Viewport& view, std::vector<int> spectral_lanes);

  /// Rises whenever there is something new to draw.
  std::uint64_t revision() const { return revision_; }
  bool is_up_to_date() const;

  /// One for each pixel of `view`.
  std::vector<Peak> peaks(int lane, const Viewport& view) const;
  /// Null unless `view` is close enough to need them and they have been read.
  std::shared_ptr<const SampleWindow> samples(const Viewport& view) const;
  /// The tiles that overlap `view`, at any scale, the most fitting last.
  std::vector<std::shared_ptr<const SpectrogramTile>> tiles(int lane, const Viewport& view) const;

 private:
  using TileKey = std::tuple<int, Frame, Index>;  // lane, hop, index
  using Lock = std::unique_lock<std::mutex>;

  struct TileSlot {
    std::shared_ptr<const SpectrogramTile> tile;  // null until it is first computed
    bool stale = false;
    mutable std::uint64_t used = 0;  // the revision at which it was last drawn
  };

  bool needs_samples() const;
  std::optional<Index> next_tile() const;
  std::optional<Index> next_block() const;
  bool has_work() const;
  void work(const std::stop_token& stop);
  // These release the lock while they read and compute.
  void read_samples(AudioSource& source, Lock& lock);
  void analyse_tile(AudioSource& source, Index index, Lock& lock);
  void measure_block(AudioSource& source, Index block, Lock& lock);

  AudioShape shape_;
  int lanes_;
  SpectrumAnalyser analyser_;  // the worker's
  AudioBuffer buffer_;         // the worker's
  std::atomic<std::uint64_t> revision_ = 0;

  mutable std::mutex mutex_;  // guards the members below
  std::condition_variable_any changed_;
  std::shared_ptr<AudioSource> source_;
  Viewport view_;
  std::vector<int> spectral_lanes_;
  std::vector<PeakPyramid> pyramids_;
  std::vector<char> stale_blocks_;
  std::shared_ptr<const SampleWindow> samples_;
  FrameRange fresh_samples_;  // empty if they are stale
  std::map<TileKey, TileSlot> tiles_;
  bool busy_ = false;
  std::jthread worker_;
};

}  // namespace unbraid
