#include "app/plugin/core/take.h"

#include <algorithm>

#include "app/engine/track/cache_limit.h"

namespace unbraid::plugin {

Take::Take(Clips clips, std::shared_ptr<LazyModel> model, std::shared_ptr<LazyModel> preview)
    : clips_(std::move(clips)),
      range_(extent(clips_)),
      model_(std::move(model)),
      preview_(std::move(preview)) {}

void Take::open(Frame playhead, const std::stop_token& stop) {
  if (track_ != nullptr) return;
  const std::lock_guard lock(open_mutex_);
  if (track_ != nullptr || !open_problem_.text().empty()) return;
  try {
    pool_ = shared_pool();
    TrackOptions options{.model = model_->get(),
                         .preview = preview_->get(),
                         .pool = pool_.get(),
                         .playhead = range_.contains(playhead) ? playhead - range_.start : 0};
    const auto source = std::make_shared<ClipSource>(clips_, range_);
    owned_track_ = std::make_unique<Track>(source, scan_profile(*source, stop),
                                           StemCache({}, stem_cache_limit()), std::move(options));
    track_ = owned_track_.get();
  } catch (const std::exception& error) {
    throw_if_stopped(stop);
    open_problem_.set(error.what());
  }
}

bool Take::is_working() const {
  const Track* const track = track_;
  return track != nullptr && quality(range_) != Quality::final && !track->failure();
}

double Take::progress() const {
  const Track* const track = track_;
  return track != nullptr ? track->progress() : 0;
}

void Take::seek(Frame playhead) {
  if (Track* const track = track_; track != nullptr && range_.contains(playhead)) {
    track->seek(playhead - range_.start);
  }
}

std::string Take::problem() const {
  const Track* const track = track_;
  if (track == nullptr) return open_problem_.text();
  const std::optional<Error> failure = track->failure();
  return failure ? failure->what() : "";
}

void Take::retry() {
  open_problem_.set({});
  if (Track* const track = track_) track->retry();
}

Quality Take::quality(FrameRange range) const {
  if (!range.overlaps(range_)) return Quality::final;
  const Track* const track = track_;
  return track != nullptr ? track->quality({range.start - range_.start, range.end - range_.start})
                          : Quality::missing;
}

template <class Read>
bool Take::add_stems(Frame start, AudioView out, Read read) {
  const FrameRange part = range_.within({start, start + out.frames()});
  if (part.empty()) return true;
  Track& track = *track_;
  AudioBuffer stems(track.shape().channels, part.length());
  if (!read(track, part.start - range_.start, stems.view())) return false;
  add_as_plugin_stems(track.layout(), stems, out.frame_range(part.start - start, part.length()));
  return true;
}

Quality Take::add_ready_stems(Frame start, AudioView out) {
  const Quality best = quality({start, start + out.frames()});
  const auto read = [&](Track& track, Frame first, AudioView stems) {
    return track.read(first, stems, best);
  };
  return best != Quality::missing && add_stems(start, out, read) ? best : Quality::missing;
}

void Take::add_final_stems(Frame start, AudioView out, const std::stop_token& stop) {
  if (!range_.overlaps({start, start + out.frames()})) return;
  while (track_ == nullptr) {
    if (const std::string why = open_problem_.text(); !why.empty()) throw Error(why);
    open(start, stop);
  }
  add_stems(start, out, [&](Track& track, Frame first, AudioView stems) {
    track.read_final(first, stems, stop);
    return true;
  });
}

std::shared_ptr<const Overview> Take::overview() const {
  const std::lock_guard lock(overview_mutex_);
  return overview_;
}

bool Take::extend_overview() {
  constexpr Index kColumnsInBlock = kTrackBlock / kOverviewFrames;
  constexpr int kBlocksAtOnce = 16;
  const Track* const track = track_;
  if (track == nullptr) return false;
  const std::vector<Quality> qualities = track->block_qualities();
  const std::shared_ptr<const Overview> old = overview();
  const int channels = clips_.front().format.channels;
  std::shared_ptr<Overview> fresh;
  AudioBuffer stems;
  for (Index block = 0, done = 0; block < std::ssize(qualities) && done < kBlocksAtOnce; ++block) {
    const Quality drawn = old->empty() ? Quality::missing : (*old)[block * kColumnsInBlock].quality;
    if (drawn == qualities[block]) continue;
    if (!fresh) {
      fresh = std::make_shared<Overview>(*old);
      fresh->resize(qualities.size() * kColumnsInBlock);
    }
    silence(stems.reshape(kStems * channels, kTrackBlock));
    const Quality read = add_ready_stems(range_.start + block * kTrackBlock, stems);
    for (Index index = 0; index < kColumnsInBlock; ++index) {
      const ConstAudioView audio = stems.view().frame_range(index * kOverviewFrames, kOverviewFrames);
      OverviewColumn& column = (*fresh)[block * kColumnsInBlock + index];
      column.quality = read;
      for (int stem = 0; stem < kStems; ++stem) {
        column.peaks[stem] = peak(audio.channel_range(stem * channels, channels));
      }
    }
    ++done;
  }
  if (!fresh) return false;
  const std::lock_guard lock(overview_mutex_);
  overview_ = std::move(fresh);
  return true;
}

}  // namespace unbraid::plugin
