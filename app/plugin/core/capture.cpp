#include "app/plugin/core/capture.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/signal/non_finite.h"
#include "dsp/signal/resampled_source.h"
#include "model/separation/channel_map.h"

namespace unbraid::plugin {

Clips Capture::clips() const {
  const std::lock_guard lock(mutex_);
  return clips_;
}

void Capture::add(const Clip& clip) {
  const std::lock_guard lock(mutex_);
  overlay(clips_, clip);
  ++revision_;
}

void Capture::restore(Clips clips) {
  std::map<std::string, std::shared_ptr<Recording>> opened;
  std::string missing;
  for (Clip& clip : clips) {
    try {
      auto& recording = opened[concat(clip.recording_id, " ", clip.format.rate, " ", clip.format.channels)];
      if (!recording) recording = std::make_shared<Recording>(clip.recording_id, clip.format);
      if (recording->frames() < clip.offset + clip.range.length()) {
        throw file_error(recording->path(), "the file is cut off");
      }
      clip.recording = recording;
    } catch (const Error& error) {
      missing = error.what();
    }
  }
  const std::lock_guard lock(mutex_);
  clips_.swap(clips);
  missing_ = missing;
  ++revision_;
}

std::string Capture::missing() const {
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(clips_, [](const Clip& clip) { return clip.recording != nullptr; }) ? ""
                                                                                                 : missing_;
}

Clip clip_from_file(AudioSource& file, Format format, Frame position,
                    const std::function<void(double)>& progress, const std::stop_token& stop) {
  constexpr Frame kBlockFrames = 1 << 16;
  const AudioShape given = file.shape();
  if (given.frames <= 0) throw Error("holds no audio");
  if (given.channels > 2) throw Error(concat("has ", given.channels, " channels; the plugin takes 1 or 2"));
  std::optional<ResampledSource> resampled;
  AudioSource& source = given.rate == format.rate ? file : resampled.emplace(file, format.rate);

  const auto recording = std::make_shared<Recording>(format);
  const Frame frames = source.shape().frames;
  AudioBuffer read;
  AudioBuffer mapped;
  for (Frame start = 0; start < frames; start += kBlockFrames) {
    throw_if_stopped(stop);
    const Frame count = std::min(kBlockFrames, frames - start);
    source.read(start, read.reshape(given.channels, count));
    zero_non_finite(read);
    if (format.channels == 2) {
      to_network_channels(read, mapped.reshape(2, count));
    } else if (given.channels == 2) {
      from_network_channels(read, mapped.reshape(1, count));
    } else {
      std::swap(read, mapped);
    }
    recording->append(mapped);
    progress(static_cast<double>(start + count) / static_cast<double>(frames));
  }
  return {recording->id(), format, 0, {position, position + frames}, true, recording};
}

}  // namespace unbraid::plugin
