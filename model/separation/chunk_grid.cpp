#include "model/separation/chunk_grid.h"

#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// Demucs and MSST round down. A product that should be whole may fall just short of it.
Frame whole_frames(double frames, Joining joining) {
  return joining == Joining::plain ? std::llround(frames) : static_cast<Frame>(frames + 1e-6);
}

/// Rounded down, so that the figure in a message is one that is accepted.
std::string seconds_of(Frame frames, int rate) {
  const Frame hundredths = frames * 100 / rate;
  return concat(static_cast<double>(hundredths) / 100, " s");
}

}  // namespace

void check_segment(const NetworkInfo& info, const SeparationSettings& settings) {
  if (!settings.split || !settings.segment_seconds || info.longest_chunk == 0) return;
  if (whole_frames(*settings.segment_seconds * info.rate, info.joining) <= info.longest_chunk) return;
  throw Error(concat("this model takes segments of at most ", seconds_of(info.longest_chunk, info.rate),
                     ", not ", *settings.segment_seconds, " s"),
              Error::Kind::usage);
}

ChunkGrid::ChunkGrid(const NetworkInfo& info, Frame song_frames, const SeparationSettings& settings,
                     double overlap)
    : joining_(info.joining), rate_(info.rate), song_frames_(song_frames) {
  if (settings.split) {
    plan_chunks(info, settings, overlap);
  } else {
    plan_one_pass(info, settings.shifts);
  }
  std::ranges::sort(starts_);
}

/// Shifted grids are spread evenly over half a second, where Demucs draws them at random.
Frame ChunkGrid::shift(int number, int shifts) const {
  return std::min<Frame>(rate_ / 2, step_) * number / shifts;
}

void ChunkGrid::plan_one_pass(const NetworkInfo& info, int shifts) {
  step_ = song_frames_ + rate_;  // with room for any shift
  const Frame needed = song_frames_ + shift(shifts - 1, shifts);
  if (info.longest_chunk > 0 && needed > info.longest_chunk) {
    throw Error(concat("is too long for one pass", shifts > 1 ? " with shifts" : "",
                       ": this model takes at most ", seconds_of(info.longest_chunk, rate_), " at once"));
  }
  fills_short_chunks_ = joining_ == Joining::demucs;
  length_ = fills_short_chunks_ ? std::max(info.chunk_frames, needed) : step_;
  for (int number = 0; number < shifts; ++number) starts_.push_back(-shift(number, shifts));
}

void ChunkGrid::plan_chunks(const NetworkInfo& info, const SeparationSettings& settings, double overlap) {
  check_segment(info, settings);
  fills_short_chunks_ = info.needs_full_chunks || joining_ != Joining::plain;
  length_ = settings.segment_seconds ? whole_frames(*settings.segment_seconds * rate_, joining_)
                                     : info.chunk_frames;
  step_ = std::max<Frame>(whole_frames(static_cast<double>(length_) * (1 - overlap), joining_), 1);
  switch (joining_) {
    case Joining::plain:
      ramp_ = std::min(length_ - step_, length_ / 2);
      break;
    case Joining::demucs:
      ramp_ = length_ / 2;
      break;
    case Joining::msst:
      ramp_ = std::max<Frame>(length_ / 10 - 1, 0);
      edge_ = 1.0F / 1024;  // MSST's is zero, which loses a frame wherever chunks only touch
      if (song_frames_ > 2 * (length_ - step_)) border_ = length_ - step_;
      break;
  }
  const Frame until_next = joining_ == Joining::plain ? length_ : step_;
  for (int number = 0; number < settings.shifts; ++number) {
    starts_.push_back(-border_ - shift(number, settings.shifts));
    while (starts_.back() + until_next < song_frames_) starts_.push_back(starts_.back() + step_);
  }
}

Chunk ChunkGrid::operator[](std::size_t place) const {
  const Frame start = starts_[place];
  const Frame inside = std::min(length_, song_frames_ + border_ - start);
  if (joining_ == Joining::demucs) {
    const Frame lead = (length_ - inside) / 2;
    return {.start = start,
            .lead = lead,
            .heard = lead + inside,
            .frames = length_,
            .zeros_before = std::clamp<Frame>(lead - start, 0, lead + inside)};
  }
  // As the published scores were measured: by reflection if over half of the chunk is there.
  const Frame over_half = joining_ == Joining::msst ? length_ / 2 + 1 : (length_ + 1) / 2 + 1;
  return {.start = start,
          .heard = inside,
          .frames = fills_short_chunks_ ? length_ : inside,
          .filled_by_reflection = inside >= over_half};
}

std::size_t ChunkGrid::first_reaching(Frame position) const {
  return std::ranges::upper_bound(starts_, position - length_) - starts_.begin();
}

std::size_t ChunkGrid::first_from(Frame position) const {
  return std::ranges::lower_bound(starts_, position) - starts_.begin();
}

}  // namespace unbraid
