#include "app/plugin/core/clips.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace unbraid::plugin {

void overlay(Clips& clips, const Clip& clip) {
  Clips result{clip};
  const auto keep_part = [&](Clip part, FrameRange range) {
    if (range.empty()) return;
    part.offset += range.start - part.range.start;
    part.range = range;
    result.push_back(std::move(part));
  };
  for (const Clip& old : clips) {
    if (old.format != clip.format || !old.range.overlaps(clip.range)) {
      result.push_back(old);
    } else if (old.recording) {
      keep_part(old, {old.range.start, clip.range.start});
      keep_part(old, {clip.range.end, old.range.end});
    }
  }
  std::ranges::sort(result, {}, [](const Clip& each) {
    return std::tuple(each.range.start, each.format.rate, each.format.channels);
  });
  clips = std::move(result);
}

Clips playable(const Clips& clips, Format format) {
  Clips chosen;
  std::ranges::copy_if(clips, std::back_inserter(chosen),
                       [&](const Clip& clip) { return clip.format == format && clip.recording; });
  return chosen;
}

FrameRange extent(const Clips& clips) {
  return clips.empty() ? FrameRange{} : FrameRange{clips.front().range.start, clips.back().range.end};
}

void read_clips(const Clips& clips, Frame start, AudioView out) {
  silence(out);
  for (const Clip& clip : clips) {
    const FrameRange part = clip.range.within({start, start + out.frames()});
    if (part.empty()) continue;
    clip.recording->read(clip.offset + part.start - clip.range.start,
                         out.frame_range(part.start - start, part.length()));
  }
}

std::vector<Clips> group_into_takes(const Clips& clips) {
  const auto continues = [](const Clip& before, const Clip& clip) {
    return !before.from_file && !clip.from_file &&
           clip.range.start - before.range.end <= clip.format.frames_in(kMaxRestSeconds);
  };
  std::vector<Clips> takes;
  for (const Clip& clip : clips) {
    if (takes.empty() || !continues(takes.back().back(), clip)) takes.emplace_back();
    takes.back().push_back(clip);
  }
  return takes;
}

AudioShape ClipSource::shape() const {
  return {clips_.front().format.rate, clips_.front().format.channels, range_.length()};
}

}  // namespace unbraid::plugin
