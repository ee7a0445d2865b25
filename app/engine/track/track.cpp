#include "app/engine/track/track.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "dsp/os/cpu.h"

namespace unbraid {

class Track::Follower final : public AudioSource {
 public:
  Follower(Track& track, CachedStems& layer, std::stop_token stop)
      : track_(track), layer_(layer), stop_(std::move(stop)) {}

  AudioShape shape() const override {
    AudioShape leaves = track_.shape_;
    leaves.channels = leaves.channels / track_.layout().leaf_count() * layer_.model().layout().leaf_count();
    return leaves;
  }

 private:
  void read_inside(Frame start, AudioView out) override {
    const auto is_ready = [&] { return !track_.first_missing(&layer_, {start, start + out.frames()}); };
    while (!track_.read_layer(&layer_, start, out)) {
      std::unique_lock lock(track_.mutex_);
      track_.changed_.wait(lock, stop_, is_ready);
      throw_if_stopped(stop_);
    }
  }

  Track& track_;
  CachedStems& layer_;
  std::stop_token stop_;
};

Track::Track(std::shared_ptr<AudioSource> source, Profile profile, const StemCache& cache,
             TrackOptions options)
    : source_(std::move(source)),
      profile_(std::move(profile)),
      options_(std::move(options)),
      shape_(source_->shape()),
      playhead_(options_.playhead) {
  options_.settings.validate();
  shape_.channels *= layout().leaf_count();
  final_ = open_layer(cache, options_.model);
  if (const auto& preview = options_.preview;
      preview && preview->hash != options_.model.hash && first_missing(final_.get(), {0, shape_.frames})) {
    preview_map_.emplace(preview->layout(), layout());
    if (preview_map_->is_useful()) preview_ = open_layer(cache, *preview);
  }
  worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

Track::~Track() = default;

std::unique_ptr<CachedStems> Track::open_layer(const StemCache& cache, const Model& model) const {
  return std::make_unique<CachedStems>(model, source_->shape(), profile_, options_.settings, cache);
}

CachedStems* Track::layer_of(Quality quality) const {
  if (quality == Quality::missing) return nullptr;
  return quality == Quality::final ? final_.get() : preview_.get();
}

std::optional<Index> Track::first_missing(const CachedStems* layer, FrameRange range) const {
  range = range.within({0, shape_.frames});
  if (range.empty()) return std::nullopt;
  for (Index block = range.start / kTrackBlock; block * kTrackBlock < range.end; ++block) {
    if (layer == nullptr || !layer->has(block)) return block;
  }
  return std::nullopt;
}

void Track::seek(Frame playhead) {
  const std::lock_guard lock(mutex_);
  playhead_ = playhead;
}

Quality Track::quality(FrameRange range) const {
  if (!first_missing(final_.get(), range)) return Quality::final;
  return first_missing(preview_.get(), range) ? Quality::missing : Quality::preview;
}

std::vector<Quality> Track::block_qualities() const {
  std::vector<Quality> qualities(final_->blocks());
  for (Index block = 0; block < std::ssize(qualities); ++block)
    qualities[block] = quality({block * kTrackBlock, (block + 1) * kTrackBlock});
  return qualities;
}

double Track::progress() const {
  const std::vector<Quality> qualities = block_qualities();
  if (qualities.empty()) return 1;
  return static_cast<double>(std::ranges::count(qualities, Quality::final)) /
         static_cast<double>(qualities.size());
}

std::optional<Error> Track::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

void Track::retry() {
  const std::lock_guard lock(mutex_);
  failure_.reset();
  changed_.notify_all();
}

bool Track::read(Frame start, AudioView out, Quality quality) {
  if (quality != Quality::preview || !preview_) return read_layer(layer_of(quality), start, out);
  const int channels = shape_.channels / layout().leaf_count();
  AudioBuffer stored(preview_->model().layout().leaf_count() * channels, out.frames());
  if (!read_layer(preview_.get(), start, stored)) return false;
  preview_map_->apply(stored, out);
  return true;
}

bool Track::read_layer(CachedStems* layer, Frame start, AudioView out) {
  const FrameRange inside = FrameRange{start, start + out.frames()}.within({0, shape_.frames});
  if (first_missing(layer, inside)) return false;
  if (inside.length() < out.frames()) silence(out);
  for (Frame frame = inside.start; frame < inside.end;) {
    const Frame offset = frame % kTrackBlock;
    const Frame count = std::min(kTrackBlock - offset, inside.end - frame);
    if (!layer->read(frame / kTrackBlock, offset, out.frame_range(frame - start, count))) {
      const std::lock_guard lock(mutex_);
      changed_.notify_all();  // a damaged block is new work
      return false;
    }
    frame += count;
  }
  return true;
}

void Track::read_final(Frame start, AudioView out, const std::stop_token& stop) {
  throw_if_stopped(stop);
  while (!read(start, out, Quality::final)) {
    const auto block = first_missing(final_.get(), {start, start + out.frames()});
    if (!block) continue;
    std::unique_lock lock(mutex_);
    const auto request = awaited_.insert(*block);
    changed_.wait(lock, stop, [&] { return final_->has(*block) || failure_; });
    awaited_.erase(request);
    throw_if_stopped(stop);
    if (!final_->has(*block) && failure_) throw Error(*failure_);
    // The reader will want what follows, and a separator is quickest in order.
    playhead_ = *block * kTrackBlock;
  }
}

std::unique_ptr<AudioSource> Track::follow(const Model& model, const std::stop_token& stop) {
  for (CachedStems* const layer : {final_.get(), preview_.get()}) {
    if (layer != nullptr && layer->model().cache_key(options_.settings) == model.cache_key({}))
      return std::make_unique<Follower>(*this, *layer, stop);
  }
  return nullptr;
}

std::pair<CachedStems*, Index> Track::next_job() const {
  if (failure_) return {};
  const auto from_playhead = [&](const CachedStems* layer) {
    const auto ahead = first_missing(layer, {playhead_, shape_.frames});
    return ahead ? ahead : first_missing(layer, {0, shape_.frames});
  };
  if (const auto block = preview_ ? from_playhead(preview_.get()) : std::nullopt)
    return {preview_.get(), *block};
  for (const Index block : awaited_) {
    if (!final_->has(block)) return {final_.get(), block};
  }
  if (const auto block = from_playhead(final_.get())) return {final_.get(), *block};
  return {};
}

void Track::work(const std::stop_token& stop) {
  lower_thread_priority();
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return next_job().first != nullptr; }) && !stop.stop_requested()) {
    const auto [layer, block] = next_job();
    lock.unlock();
    std::optional<Error> failure;
    try {
      layer->compute(block, *source_, {options_.pool, options_.priority, stop});
    } catch (const Error& error) {
      failure = error;
    } catch (const std::exception& error) {
      failure = Error(concat("separation failed: ", error.what()));
    }
    lock.lock();
    failure_ = failure;
    changed_.notify_all();
  }
}

}  // namespace unbraid
