#include "dsp/signal/spooled_audio.h"

#include <algorithm>

#include "dsp/base/error.h"

namespace unbraid {
namespace {

// The file is a series of pages, each planar, so samples go to and from it without being rearranged.
constexpr Frame kPageFrames = 1 << 15;

/// Calls `transfer(byte offset in the file, samples)` for each contiguous piece of `audio`.
template <class View, class Transfer>
void for_each_piece(Frame start, View audio, Transfer transfer) {
  for (Frame done = 0; done < audio.frames();) {
    const Frame page = (start + done) / kPageFrames;
    const Frame offset = (start + done) % kPageFrames;
    const Frame count = std::min(kPageFrames - offset, audio.frames() - done);
    for (int channel = 0; channel < audio.channels(); ++channel) {
      const Frame sample = (page * audio.channels() + channel) * kPageFrames + offset;
      transfer(sample * Frame{sizeof(float)}, audio[channel].subspan(done, count));
    }
    done += count;
  }
}

}  // namespace

void SpooledAudio::append(ConstAudioView audio) {
  assert(audio.channels() == channels_);
  for_each_piece(frames_, audio, [this](std::int64_t offset, std::span<const float> samples) {
    file_.write(offset, std::as_bytes(samples));
  });
  frames_ += audio.frames();
}

void SpooledAudio::read_inside(Frame start, AudioView out) {
  for_each_piece(start, out, [this](std::int64_t offset, std::span<float> samples) {
    file_.read(offset, std::as_writable_bytes(samples));
  });
}

std::unique_ptr<SpooledAudio> spool(AudioSource& source, const std::stop_token& stop,
                                    const std::function<void(double fraction)>& on_progress) {
  const auto [rate, channels, frames] = source.shape();
  auto spooled = std::make_unique<SpooledAudio>(rate, channels);
  AudioBuffer page;
  for (Frame start = 0; start < frames; start += kPageFrames) {
    throw_if_stopped(stop);
    source.read(start, page.reshape(channels, std::min(kPageFrames, frames - start)));
    spooled->append(page);
    if (on_progress) on_progress(static_cast<double>(start + page.frames()) / static_cast<double>(frames));
  }
  return spooled;
}

}  // namespace unbraid
