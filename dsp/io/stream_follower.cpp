#include "dsp/io/stream_follower.h"

#include <algorithm>
#include <vector>

#include "dsp/io/timeline.h"

namespace unbraid {
namespace {

/// A stream that has run beside the track for longer is another track.
constexpr std::int64_t kLongestHandover = AV_TIME_BASE / 2;
/// No multiplexer lets one stream get this far ahead of another that is still running.
constexpr std::int64_t kLongestLead = std::int64_t{5} * AV_TIME_BASE;
/// The second encoder's delay makes its first packets earlier than the first one's end.
constexpr std::int64_t kUsualOverlap = AV_TIME_BASE / 8;

/// At least a millisecond, so that packets that state none cannot pile up.
std::int64_t span_of(const AVPacket& packet, const AVStream& stream) {
  return std::max<std::int64_t>(ffmpeg::microseconds(packet.duration, stream).value_or(0), 1000);
}

}  // namespace

bool StreamFollower::Rival::may_succeed() const {
  return shared_time < kLongestHandover && waiting_time > shared_time;
}

StreamFollower::StreamFollower(const ffmpeg::Demuxer& input, const AVStream& first)
    : input_(input),
      type_(first.codecpar->codec_type),
      may_switch_(is_broadcast(input)),
      current_(first.index),
      followed_{first.index} {
  for (const AVStream* earlier : input.streams().first(first.index)) {
    if (earlier->codecpar->codec_type == type_) ++rank_;
  }
}

void StreamFollower::take(AVPacket& packet, Use use) {
  if (packet.stream_index == current_) {
    hand_on(packet, use);
    for (auto& [index, rival] : rivals_) drop_what_is_shared(rival, *input_.streams()[index]);
    return;
  }
  const AVStream& stream = *input_.streams()[packet.stream_index];
  if (!may_switch_ || stream.codecpar->codec_type != type_) return;
  Rival& rival = rivals_[stream.index];
  if (rival.shared_time >= kLongestHandover) return;
  rival.waiting.push_back(ffmpeg::own(av_packet_clone(&packet)));
  rival.waiting_time += span_of(packet, stream);
  drop_what_is_shared(rival, stream);
  if (rival.waiting_time > kLongestLead) switch_to_successor(use);
}

void StreamFollower::finish(Use use) {
  while (std::ranges::any_of(rivals_, [](const auto& entry) { return entry.second.may_succeed(); })) {
    switch_to_successor(use);
  }
}

void StreamFollower::hand_on(AVPacket& packet, Use use) {
  const AVStream& stream = *input_.streams()[packet.stream_index];
  if (const auto time = ffmpeg::time_of(packet, stream)) end_ = *time + span_of(packet, stream);
  use(packet);
}

void StreamFollower::drop_what_is_shared(Rival& rival, const AVStream& stream) const {
  while (!rival.waiting.empty()) {
    const AVPacket& oldest = *rival.waiting.front();
    const bool is_beyond = ffmpeg::time_of(oldest, stream).value_or(INT64_MIN) >= end_ - kUsualOverlap;
    if (is_beyond && rival.shared_time < kLongestHandover) return;
    rival.waiting_time -= span_of(oldest, stream);
    rival.shared_time += span_of(oldest, stream);
    rival.waiting.pop_front();
  }
}

void StreamFollower::switch_to_successor(Use use) {
  const auto start_of = [this](int index) {
    return ffmpeg::time_of(*rivals_[index].waiting.front(), *input_.streams()[index]).value_or(0);
  };
  std::vector<int> successors;
  for (const auto& [index, rival] : rivals_) {
    if (rival.may_succeed()) successors.push_back(index);
  }
  // Those that start later are the successors' own.
  const std::int64_t first_start = start_of(std::ranges::min(successors, {}, start_of));
  std::erase_if(successors, [&](int index) { return start_of(index) > first_start + kLongestHandover; });
  current_ = successors[rank_ < std::ssize(successors) ? rank_ : 0];
  followed_.insert(current_);
  const Rival successor = std::move(rivals_[current_]);
  rivals_.erase(current_);
  for (const auto& packet : successor.waiting) take(*packet, use);
}

}  // namespace unbraid
