#include "app/plugin/core/recorder.h"

#include <algorithm>

#include "dsp/base/text.h"

namespace unbraid::plugin {
namespace {

/// How long the disk may stall before input is lost.
constexpr double kQueueSeconds = 4;
/// Hosts fade for less than this when they start, stop or loop.
constexpr double kEdgeSeconds = 0.1;
/// A recording ends after this long without anything new.
constexpr double kHangoverSeconds = 2;
constexpr Frame kWriteFrames = 1 << 14;

/// The number of frames up to the last that is not silent.
Frame sounding_frames(ConstAudioView audio) {
  Frame frames = audio.frames();
  while (frames > 0 && peak(audio.frame_range(frames - 1, 1)) == 0) --frames;
  return frames;
}

bool overlaps_any(const Clips& clips, FrameRange range) {
  return std::ranges::any_of(clips, [&](const Clip& clip) { return clip.range.overlaps(range); });
}

}  // namespace

Recorder::Recorder(Format format, Capture& capture)
    : format_(format),
      capture_(capture),
      queue_(format.channels, format.frames_in(kQueueSeconds)),
      unwritten_(format.channels),
      worker_([this](const std::stop_token&) { return work(); }) {}

void Recorder::hear(ConstAudioView input, const Place& place) {
  if (in_pass_ && (place.starts_pass || !place.playing)) {
    ++passes_;
    worker_.wake();
  }
  in_pass_ = place.playing;
  if (!place.playing) return;
  const Slice slice{passes_, place.position, place.offline, input};
  if (place.offline) {
    const std::lock_guard lock(mutex_);
    drain();
    if (place.starts_bounce) bounce_incomplete_ = false;
    take_in(slice);
  } else if (!queue_.push(slice)) {
    ++passes_;  // what is lost is captured the next time that it plays
  }
}

void Recorder::finish() {
  const std::lock_guard lock(mutex_);
  drain();
  end_draft(true);
}

void Recorder::discard() {
  const std::lock_guard lock(mutex_);
  drain();
  end_draft(false);
  bounce_incomplete_ = false;
  problem_.set({});
}

Clips Recorder::clips_so_far() {
  const std::lock_guard lock(mutex_);
  drain();
  Clips clips = capture_.clips();
  if (const auto clip = draft_clip()) overlay(clips, *clip);
  return clips;
}

Worker::Pause Recorder::work() {
  const std::lock_guard lock(mutex_);
  const Index playing = passes_;
  drain();
  // Some hosts simply stop calling, above all after a bounce.
  const bool abandoned = std::chrono::steady_clock::now() - last_heard_ > std::chrono::seconds(1);
  if (pass_.number < playing || abandoned) end_draft(true);
  if (known_revision_ != capture_.revision()) known_.clear();  // lets go of recordings that were replaced
  return Worker::Pause(100);
}

void Recorder::drain() {
  while (const auto slice = queue_.pop()) take_in(*slice);
}

void Recorder::take_in(const Slice& slice) {
  last_heard_ = std::chrono::steady_clock::now();
  if (slice.pass != pass_.number || slice.position != pass_.heard.end) {
    end_draft(true);
    pass_ = {slice.pass, {slice.position, slice.position}};
  }
  pass_.heard.end = slice.range().end;
  const Frame sounding = sounding_frames(slice.audio);
  const Novelty novelty = sounding > 0 || draft_ ? compare(slice) : Novelty::none;
  const bool is_new = novelty == Novelty::changed || novelty == Novelty::uncaptured;
  if (is_new && slice.offline) bounce_incomplete_ = true;
  if (novelty == Novelty::under_file) end_draft(true);
  if (is_new && !draft_ && !pass_.failed) start_draft(slice);
  pass_.all_silent = pass_.all_silent && sounding == 0;
  if (!draft_) return;

  unwritten_.append(slice.audio);
  const bool resting = draft_->rest_end && sounding == 0 &&
                       pass_.heard.end - draft_->range.end <= format_.frames_in(kMaxRestSeconds);
  draft_->rest_end = resting ? std::optional(pass_.heard.end) : std::nullopt;
  if (is_new) {
    draft_->range.end = slice.position + sounding;
    draft_->rest_end = pass_.heard.end;
    draft_->fills_gap = draft_->fills_gap || novelty == Novelty::uncaptured;
    if (!draft_->first_after_edge && slice.position >= pass_.heard.start + format_.frames_in(kEdgeSeconds)) {
      draft_->first_after_edge = slice.position;
    }
  }
  if (draft_->recording ? unwritten_.frames() >= kWriteFrames : draft_is_wanted(slice.offline)) write_draft();
  if (draft_->recording) {
    shown_start_ = draft_->range.start;
    shown_end_ = draft_->range.end;
  }
  const bool idle = pass_.heard.end - draft_->range.end > format_.frames_in(kHangoverSeconds);
  if (pass_.failed || (idle && !resting)) end_draft(true);
}

Recorder::Novelty Recorder::compare(const Slice& slice) {
  if (const Index revision = capture_.revision(); revision != known_revision_) {
    known_ = playable(capture_.clips(), format_);
    known_revision_ = revision;
  }
  std::array<bool, kSliceFrames> covered{};
  for (const Clip& clip : known_) {
    const FrameRange part = clip.range.within(slice.range());
    if (part.empty()) continue;
    if (clip.from_file) return Novelty::under_file;
    std::fill_n(covered.begin() + (part.start - slice.position), part.length(), true);
  }
  try {
    read_clips(known_, slice.position, captured_.reshape(format_.channels, slice.audio.frames()));
  } catch (const std::exception&) {
    return Novelty::changed;  // what cannot be read is as good as gone
  }
  Novelty novelty = Novelty::none;
  for (int channel = 0; channel < format_.channels; ++channel) {
    for (Frame frame = 0; frame < slice.audio.frames(); ++frame) {
      const float sample = slice.audio[channel][frame];
      if (sample == 0) continue;
      if (!covered[frame]) return Novelty::uncaptured;
      if (!samples_match(sample, captured_[channel][frame])) novelty = Novelty::changed;
    }
  }
  return novelty;
}

void Recorder::start_draft(const Slice& slice) {
  // A song's own lead-in belongs to it: the grid on which it is separated starts at its first frame.
  const FrameRange lead_in{pass_.heard.start, slice.position};
  const bool with_lead_in = pass_.all_silent && lead_in.length() <= format_.frames_in(kMaxRestSeconds) &&
                            !overlaps_any(known_, lead_in);
  if (with_lead_in) silence(unwritten_.extend(lead_in.length()));
  draft_ = Draft{.range = {with_lead_in ? lead_in.start : slice.position, slice.position}};
}

bool Recorder::draft_is_wanted(bool offline) const {
  // Scrubbing makes a pass of every block, so even a gap waits for a pass of some length.
  const Frame edge = format_.frames_in(kEdgeSeconds);
  return offline || (draft_->fills_gap && pass_.heard.length() > edge) ||
         (draft_->first_after_edge && pass_.heard.end - *draft_->first_after_edge > edge);
}

void Recorder::write_draft() {
  if (pass_.failed) return;
  try {
    if (!draft_->recording) draft_->recording = std::make_shared<Recording>(format_);
    draft_->recording->append(unwritten_.view());
    draft_->written += unwritten_.frames();
    unwritten_.drop(unwritten_.frames());
    problem_.set({});
  } catch (const std::exception& error) {
    problem_.set(concat("Capturing stopped. ", error.what()));
    pass_.failed = true;
  }
}

std::optional<Clip> Recorder::draft_clip() {
  if (!draft_ || !draft_->recording) return std::nullopt;
  write_draft();
  // Like its lead-in, the silence that ends a song is part of what a model sees of it.
  const FrameRange rest{draft_->range.end, draft_->rest_end.value_or(draft_->range.end)};
  const Frame end = overlaps_any(playable(capture_.clips(), format_), rest) ? rest.start : rest.end;
  const FrameRange range{draft_->range.start, std::min(end, draft_->range.start + draft_->written)};
  if (range.empty()) return std::nullopt;
  return Clip{draft_->recording->id(), format_, 0, range, false, draft_->recording};
}

void Recorder::end_draft(bool keep) {
  if (const auto clip = keep ? draft_clip() : std::nullopt) capture_.add(*clip);
  draft_.reset();
  unwritten_.drop(unwritten_.frames());
  shown_start_ = shown_end_ = 0;
}

}  // namespace unbraid::plugin
