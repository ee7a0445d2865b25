#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "app/engine/track/track.h"
#include "app/plugin/core/clips.h"
#include "app/plugin/core/shared.h"
#include "app/plugin/core/worker.h"

namespace unbraid::plugin {

/// The peak of each stem over kOverviewFrames of a take, for drawing.
struct OverviewColumn {
  Quality quality = Quality::missing;
  std::array<float, kStems> peaks{};
};
using Overview = std::vector<OverviewColumn>;
constexpr Frame kOverviewFrames = 2048;

/// Neighbouring clips and their stems. Positions are the timeline's. Any thread but an audio callback may
/// call any method.
class Take {
 public:
  /// Starts no work. `preview` stands in until `model` has caught up.
  Take(Clips clips, std::shared_ptr<LazyModel> model, std::shared_ptr<LazyModel> preview);

  const Clips& clips() const { return clips_; }
  FrameRange range() const { return range_; }
  const std::shared_ptr<LazyModel>& model() const { return model_; }

  /// Loads the models, reads the audio through and starts separating it, unless that has been tried.
  void open(Frame playhead, const std::stop_token& stop);
  bool is_working() const;
  /// The share of the final stems that is ready.
  double progress() const;
  void seek(Frame playhead);

  /// Why it cannot be separated, if so.
  std::string problem() const;
  void retry();

  Quality quality(FrameRange range) const;

  // These add the stems that lie within [start, start + out.frames()) to `out`.

  /// Returns their quality, and adds nothing if that is `missing`.
  Quality add_ready_stems(Frame start, AudioView out);
  /// Waits for them, and throws if they cannot be made.
  void add_final_stems(Frame start, AudioView out, const std::stop_token& stop);

  std::shared_ptr<const Overview> overview() const;
  /// Brings a few seconds of the overview up to date, and returns whether there were any to do.
  /// One thread at a time.
  bool extend_overview();

 private:
  template <class Read>
  bool add_stems(Frame start, AudioView out, Read read);

  Clips clips_;
  FrameRange range_;
  std::shared_ptr<LazyModel> model_;
  std::shared_ptr<LazyModel> preview_;

  std::mutex open_mutex_;
  Problem open_problem_;
  std::shared_ptr<ThreadPool> pool_;
  std::unique_ptr<Track> owned_track_;
  std::atomic<Track*> track_ = nullptr;  // set once, so that it can be used while another thread opens

  mutable std::mutex overview_mutex_;
  std::shared_ptr<const Overview> overview_ = std::make_shared<Overview>();
};

using Takes = std::vector<std::shared_ptr<Take>>;

}  // namespace unbraid::plugin
