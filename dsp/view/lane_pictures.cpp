#include "dsp/view/lane_pictures.h"

#include <bit>
#include <cmath>

#include "dsp/base/denormals.h"
#include "dsp/base/error.h"
#include "dsp/os/cpu.h"

namespace unbraid {
namespace {

constexpr Frame kPeakBlock = 128 * PeakPyramid::kBucketFrames;
/// Closer than this, a bucket of the pyramid would be more than two pixels wide.
constexpr double kSampleZoom = PeakPyramid::kBucketFrames / 2.0;
constexpr Frame kFinestHop = 32;
constexpr std::size_t kTilesKept = 1024;  // 32 MB

Frame hop_for(const Viewport& view) {
  const auto nearest = std::bit_floor(static_cast<std::uint64_t>(view.frames_per_pixel() * 1.5) + 1);
  return std::max(kFinestHop, static_cast<Frame>(nearest));
}

FrameRange tile_range(Frame hop, Index index) {
  return {index * SpectrogramTile::kColumns * hop, (index + 1) * SpectrogramTile::kColumns * hop};
}

bool covers(FrameRange outer, FrameRange inner) {
  return outer.start <= inner.start && outer.end >= inner.end;
}

/// A picture of silence is better than none, and playback reports the same failure.
void read_or_silence(AudioSource& source, Frame start, AudioView out) {
  try {
    source.read(start, out);
  } catch (const Error&) {
    silence(out);
  }
}

}  // namespace

LanePictures::LanePictures(const AudioShape& shape, int lanes)
    : shape_(shape),
      lanes_(lanes),
      analyser_(shape.rate),
      view_(shape.frames, 1),
      stale_blocks_(ceil_div(shape.frames, kPeakBlock)) {
  for (int lane = 0; lane < lanes; ++lane) pyramids_.emplace_back(shape.frames);
  worker_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
}

void LanePictures::set_source(std::shared_ptr<AudioSource> source) {
  const Lock lock(mutex_);
  source_.swap(source);
  changed_.notify_all();
}

void LanePictures::refresh(FrameRange range) {
  const Lock lock(mutex_);
  range = range.within({0, shape_.frames});
  if (range.empty()) return;
  std::fill(stale_blocks_.begin() + range.start / kPeakBlock,
            stale_blocks_.begin() + ceil_div(range.end, kPeakBlock), 1);
  if (fresh_samples_.overlaps(range)) fresh_samples_ = {};
  const FrameRange seen{range.start - analyser_.window_frames(), range.end + analyser_.window_frames()};
  for (auto& [key, slot] : tiles_)
    slot.stale |= tile_range(std::get<1>(key), std::get<2>(key)).overlaps(seen);
  changed_.notify_all();
}

void LanePictures::look_at(const Viewport& view, std::vector<int> spectral_lanes) {
  const Lock lock(mutex_);
  view_ = view;
  spectral_lanes_ = std::move(spectral_lanes);
  changed_.notify_all();
}

bool LanePictures::is_up_to_date() const {
  const Lock lock(mutex_);
  return !busy_ && !has_work();
}

std::shared_ptr<const SampleWindow> LanePictures::samples(const Viewport& view) const {
  const Lock lock(mutex_);
  const bool usable =
      view.frames_per_pixel() < kSampleZoom && samples_ && covers(samples_->range, view.visible());
  return usable ? samples_ : nullptr;
}

std::vector<Peak> LanePictures::peaks(int lane, const Viewport& view) const {
  std::vector<Peak> columns(static_cast<std::size_t>(view.width()));
  const auto range_of = [&view](Index x) {
    const auto start = static_cast<Frame>(view.first() + static_cast<double>(x) * view.frames_per_pixel());
    const auto end = static_cast<Frame>(view.first() + static_cast<double>(x + 1) * view.frames_per_pixel());
    return FrameRange{start, end + 1};  // with the next column's first sample, so that the two join
  };
  if (const auto window = samples(view)) {
    const ConstAudioView audio = window->audio.view().channel_range(lane * lane_channels(), lane_channels());
    for (Index x = 0; x < std::ssize(columns); ++x) {
      const FrameRange range = range_of(x).within(window->range);
      if (!range.empty())
        columns[x] = measure_peak(audio.frame_range(range.start - window->range.start, range.length()));
    }
  } else {
    const Lock lock(mutex_);
    for (Index x = 0; x < std::ssize(columns); ++x) columns[x] = pyramids_[lane].peak(range_of(x));
  }
  return columns;
}

std::vector<std::shared_ptr<const SpectrogramTile>> LanePictures::tiles(int lane,
                                                                        const Viewport& view) const {
  std::vector<std::shared_ptr<const SpectrogramTile>> found;
  const Lock lock(mutex_);
  for (const auto& [key, slot] : tiles_) {
    if (std::get<0>(key) != lane || !slot.tile) continue;
    if (!view.visible().overlaps({slot.tile->start(), slot.tile->end()})) continue;
    // A stale tile at another scale will not be replaced, and would show what is no longer there.
    if (slot.stale && slot.tile->hop != hop_for(view)) continue;
    if (slot.tile->hop == hop_for(view)) slot.used = revision_;
    found.push_back(slot.tile);
  }
  std::ranges::sort(found, std::greater{}, [wanted = static_cast<double>(hop_for(view))](const auto& tile) {
    return std::pair(std::abs(std::log2(static_cast<double>(tile->hop) / wanted)), tile->hop);
  });
  return found;
}

bool LanePictures::needs_samples() const {
  return view_.frames_per_pixel() < kSampleZoom && std::ssize(spectral_lanes_) < lanes_ &&
         !covers(fresh_samples_, view_.visible());
}

std::optional<Index> LanePictures::next_tile() const {
  const Frame hop = hop_for(view_);
  const FrameRange visible = view_.visible();
  for (Index index = visible.start / tile_range(hop, 0).end; tile_range(hop, index).start < visible.end;
       ++index) {
    for (const int lane : spectral_lanes_) {
      const auto found = tiles_.find({lane, hop, index});
      if (found == tiles_.end() || found->second.stale) return index;
    }
  }
  return std::nullopt;
}

std::optional<Index> LanePictures::next_block() const {
  const auto in_view = stale_blocks_.begin() + view_.visible().start / kPeakBlock;
  auto found = std::find(in_view, stale_blocks_.end(), 1);
  if (found == stale_blocks_.end()) found = std::ranges::find(stale_blocks_, 1);
  return found == stale_blocks_.end() ? std::nullopt : std::optional(found - stale_blocks_.begin());
}

bool LanePictures::has_work() const {
  return source_ && (needs_samples() || next_tile() || next_block());
}

void LanePictures::work(const std::stop_token& stop) {
  lower_thread_priority();
  const FlushDenormals flush;
  Lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return has_work(); }) && !stop.stop_requested()) {
    busy_ = true;
    const std::shared_ptr<AudioSource> source = source_;
    // Each kind of work gets a turn, since audio that keeps arriving can keep any one of them busy.
    if (needs_samples()) read_samples(*source, lock);
    if (const auto tile = source == source_ ? next_tile() : std::nullopt) analyse_tile(*source, *tile, lock);
    for (int turn = 0; turn < 8 && source == source_; ++turn) {
      if (const auto block = next_block()) measure_block(*source, *block, lock);
    }
    busy_ = false;
    ++revision_;
  }
}

void LanePictures::read_samples(AudioSource& source, Lock& lock) {
  const FrameRange visible = view_.visible();
  const Frame margin = visible.length() / 2 + 2;
  const FrameRange range = fresh_samples_ =
      FrameRange{visible.start - margin, visible.end + margin}.within({0, shape_.frames});
  lock.unlock();
  auto window = std::make_shared<SampleWindow>(SampleWindow{range, {shape_.channels, range.length()}});
  read_or_silence(source, range.start, window->audio);
  lock.lock();
  samples_ = std::move(window);
}

void LanePictures::analyse_tile(AudioSource& source, Index index, Lock& lock) {
  const Frame hop = hop_for(view_);
  std::vector<std::pair<int, std::shared_ptr<SpectrogramTile>>> made;
  for (const int lane : spectral_lanes_) {
    tiles_[{lane, hop, index}].stale = false;
    made.emplace_back(lane, std::make_shared<SpectrogramTile>(SpectrogramTile{hop, index}));
  }
  lock.unlock();
  // Windows that overlap are read at once; those that lie apart, one by one.
  const Frame window = analyser_.window_frames();
  const Index run = hop <= window ? SpectrogramTile::kColumns : 1;
  for (Index first = 0; first < SpectrogramTile::kColumns; first += run) {
    const AudioView audio = buffer_.reshape(shape_.channels, (run - 1) * hop + window);
    read_or_silence(source, tile_range(hop, index).start + first * hop + (hop - window) / 2, audio);
    for (Index column = 0; column < run; ++column) {
      for (const auto& [lane, tile] : made) {
        analyser_.analyse(
            audio.channel_range(lane * lane_channels(), lane_channels()).frame_range(column * hop, window),
            *tile, first + column);
      }
    }
  }
  lock.lock();
  for (auto& [lane, tile] : made) {
    TileSlot& slot = tiles_[{lane, hop, index}];
    slot.tile = std::move(tile);
    slot.used = revision_;
  }
  while (tiles_.size() > kTilesKept)
    tiles_.erase(std::ranges::min_element(tiles_, {}, [](const auto& entry) { return entry.second.used; }));
}

void LanePictures::measure_block(AudioSource& source, Index block, Lock& lock) {
  stale_blocks_[block] = 0;
  lock.unlock();
  constexpr Frame kBucket = PeakPyramid::kBucketFrames;
  const Frame frames = std::min(kPeakBlock, shape_.frames - block * kPeakBlock);
  const AudioView audio = buffer_.reshape(shape_.channels, frames);
  read_or_silence(source, block * kPeakBlock, audio);
  std::vector<std::vector<Peak>> measured(lanes_);
  for (int lane = 0; lane < lanes_; ++lane) {
    for (Frame start = 0; start < frames; start += kBucket) {
      measured[lane].push_back(measure_peak(audio.channel_range(lane * lane_channels(), lane_channels())
                                                .frame_range(start, std::min(kBucket, frames - start))));
    }
  }
  lock.lock();
  for (int lane = 0; lane < lanes_; ++lane) pyramids_[lane].set(block * kPeakBlock / kBucket, measured[lane]);
}

}  // namespace unbraid
