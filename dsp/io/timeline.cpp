#include "dsp/io/timeline.h"

#include <algorithm>
#include <cstdlib>

namespace unbraid {
namespace {

/// How far a stamp may stray from the end of the packet before it, and still be on the same clock.
constexpr std::int64_t kClockSlack = AV_TIME_BASE;

}  // namespace

bool is_broadcast(const ffmpeg::Demuxer& input) {
  return (input.format().iformat->flags & AVFMT_TS_DISCONT) != 0 || input.container() == "flv";
}

bool counts_from_zero(const ffmpeg::Demuxer& input) {
  return input.container() == "mov" || input.container() == "matroska";
}

bool share_a_programme(const ffmpeg::Demuxer& input, const AVStream& first, const AVStream& second) {
  const AVProgram* const programme = av_find_program_from_stream(&input.format(), nullptr, first.index);
  if (programme == nullptr) return true;
  const std::span members(programme->stream_index, programme->nb_stream_indexes);
  return std::ranges::count(members, static_cast<unsigned>(second.index)) > 0;
}

Timeline::Timeline(ffmpeg::Demuxer& input, const AVStream& audio)
    : input_(input), may_jump_(is_broadcast(input)) {
  const std::int64_t audio_start = ffmpeg::microseconds(audio.start_time, audio).value_or(0);
  for (const AVStream* other : input.streams()) {
    if (other == &audio || !(ffmpeg::is_audio(other) || ffmpeg::is_video(other))) continue;
    const std::optional<std::int64_t> start = ffmpeg::microseconds(other->start_time, *other);
    if (!start || !share_a_programme(input, audio, *other)) continue;
    if (may_jump_ && audio_start - *start > kLongestBroadcastHole) continue;
    others_start_ = std::min(others_start_.value_or(*start), *start);
  }
  start_ = std::min(audio_start, others_start_.value_or(audio_start));
  if (counts_from_zero(input)) start_ = std::max<std::int64_t>(start_, 0);
}

bool Timeline::read(AVPacket& packet) {
  if (!input_.read(packet)) return false;
  if (!may_jump_) return true;
  const AVStream& stream = *input_.streams()[packet.stream_index];
  const std::optional<std::int64_t> time = ffmpeg::time_of(packet, stream);
  if (!time) return true;
  // Subtitles are too sparse to show a jump.
  const bool is_continuous = ffmpeg::is_audio(&stream) || ffmpeg::is_video(&stream);
  const std::int64_t duration = ffmpeg::microseconds(packet.duration, stream).value_or(0);
  ffmpeg::shift(packet, stream, is_continuous ? advance(stream, *time, duration) : latest_offset_);
  return true;
}

int Timeline::leaps(int stream) const {
  const auto found = streams_.find(stream);
  return found != streams_.end() ? found->second.run.leaps : 0;
}

std::int64_t Timeline::advance(const AVStream& stream, std::int64_t time, std::int64_t duration) {
  const auto distance_from = [time](const Run& run) { return std::abs(time + run.offset - run.end); };
  if (!streams_.contains(stream.index)) {
    const AVMediaType type = stream.codecpar->codec_type;
    const std::int64_t offset = offset_after_jump(time, earliest_for_new(type), 0);
    streams_[stream.index] = {type, {.offset = offset, .start = time + offset, .end = time + offset}};
  }
  auto& [type, run, previous] = streams_[stream.index];
  if (distance_from(run) > kClockSlack) {
    if (previous && run.end - run.start < kClockSlack && distance_from(*previous) < 2 * kClockSlack) {
      // The clock is back where it was, so that short run had damaged stamps.
      run = *previous;
      previous.reset();
      latest_offset_ = run.offset;
    } else {
      previous = run;
      run.offset = offset_after_jump(time, run.end - kClockSlack, run.offset);
      run.start = time + run.offset;
      if (run.offset < previous->offset) ++run.leaps;
    }
  }
  run.end = time + run.offset + duration;
  return run.offset;
}

/// The first stream to meet a jump goes on from the furthest point that any has reached. The others then take
/// the same offset, which keeps them in step.
std::int64_t Timeline::offset_after_jump(std::int64_t time, std::int64_t earliest, std::int64_t own_offset) {
  std::int64_t reached = start_;
  for (const auto& [index, progress] : streams_) reached = std::max(reached, progress.run.end);
  for (const std::int64_t offset : {latest_offset_, own_offset}) {
    if (time + offset >= earliest && time + offset <= reached + kLongestBroadcastHole) return offset;
  }
  latest_offset_ = reached - time;
  return latest_offset_;
}

std::int64_t Timeline::earliest_for_new(AVMediaType type) const {
  std::int64_t earliest = start_ - kLongestBroadcastHole;
  for (const auto& [index, progress] : streams_) {
    const Run& run = progress.run;
    const bool is_under_way = progress.type == type && run.end - run.start > kClockSlack;
    if (is_under_way) earliest = std::max(earliest, run.end - kClockSlack);
  }
  return earliest;
}

}  // namespace unbraid
