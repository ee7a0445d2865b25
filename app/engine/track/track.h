#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "app/engine/track/cached_stems.h"
#include "app/engine/track/preview_map.h"
#include "dsp/base/error.h"
#include "dsp/base/thread_pool.h"
#include "dsp/mix/frame_range.h"
#include "dsp/signal/profile.h"

namespace unbraid {

/// Worst first.
enum class Quality : unsigned char { missing, preview, final };

struct TrackOptions {
  Model model;
  /// A quicker model whose stems stand in meanwhile. Not used if it is `model`, if its stems have nothing
  /// to do with those of `model`, or if the cache has all of the final stems.
  std::optional<Model> preview;
  SeparationSettings settings;
  ThreadPool* pool = nullptr;  // must outlive the track; none: the track's own thread does all of the work
  Priority priority = Priority::open_song;
  Frame playhead = 0;
};

/// The stems of one source, kept on disk. A low-priority thread of its own fills them in from the playhead:
/// first all of the preview, then the final stems. Any thread but an audio callback may call any method.
class Track {
 public:
  /// Only the track's thread reads `source`, which is mono or stereo. `profile` is that of all of it.
  Track(std::shared_ptr<AudioSource> source, Profile profile, const StemCache& cache, TrackOptions options);
  /// Cancels the work. What is done stays in the cache.
  ~Track();

  const Model& model() const { return options_.model; }
  const StemLayout& layout() const { return options_.model.layout(); }
  /// Of the leaves together, as for any source of stems.
  AudioShape shape() const { return shape_; }

  /// Work goes on from here, and wraps round. Call it for a jump, not as the playhead advances.
  void seek(Frame playhead);

  /// The best quality in which all of `range` is ready. What lies outside the track is always final.
  Quality quality(FrameRange range) const;
  /// One for each kTrackBlock frames.
  std::vector<Quality> block_qualities() const;
  /// The share of the final stems that is ready, from 0 to 1.
  double progress() const;

  /// Why work has stopped, such as a full disk. It starts again with `retry`.
  std::optional<Error> failure() const;
  void retry();

  /// Fills `out` with stems of just that quality, from disk, without waiting for any to be computed.
  /// False, with `out` unspecified, if some are not there.
  bool read(Frame start, AudioView out, Quality quality);

  /// Fills `out` with final stems, which are computed next if need be. Throws if work fails or is stopped.
  void read_final(Frame start, AudioView out, const std::stop_token& stop = {});

  /// The leaves that `model` gives with the usual settings, or null if they are neither the final stems nor
  /// the preview. A read hurries nothing: it waits until the work has come to them, even through a failure.
  /// The track must outlive the result.
  std::unique_ptr<AudioSource> follow(const Model& model, const std::stop_token& stop);

 private:
  class Follower;

  std::unique_ptr<CachedStems> open_layer(const StemCache& cache, const Model& model) const;
  CachedStems* layer_of(Quality quality) const;
  std::optional<Index> first_missing(const CachedStems* layer, FrameRange range) const;
  std::pair<CachedStems*, Index> next_job() const;
  void work(const std::stop_token& stop);
  bool read_layer(CachedStems* layer, Frame start, AudioView out);

  std::shared_ptr<AudioSource> source_;
  Profile profile_;
  TrackOptions options_;
  AudioShape shape_;
  std::unique_ptr<CachedStems> final_;
  std::unique_ptr<CachedStems> preview_;
  std::optional<PreviewMap> preview_map_;

  mutable std::mutex mutex_;  // guards the members below
  std::condition_variable_any changed_;
  Frame playhead_;
  std::multiset<Index> awaited_;  // final blocks that a reader is waiting for
  std::optional<Error> failure_;
  std::jthread worker_;
};

/// A track's final stems as a source, for export: a read waits for them. The track must outlive it.
class FinalStems final : public AudioSource {
 public:
  explicit FinalStems(Track& track, std::stop_token stop = {}) : track_(track), stop_(std::move(stop)) {}

  AudioShape shape() const override { return track_.shape(); }

 private:
  void read_inside(Frame start, AudioView out) override { track_.read_final(start, out, stop_); }

  Track& track_;
  std::stop_token stop_;
};

}  // namespace unbraid
