#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <stop_token>

#include "dsp/os/file.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Audio of any length, kept as floats in a scratch file so that it takes no memory.
/// Any number of threads may read it at once, even while one appends.
class SpooledAudio final : public AudioSource {
 public:
  SpooledAudio(int rate, int channels) : rate_(rate), channels_(channels) {}

  AudioShape shape() const override { return {rate_, channels_, frames_}; }

  void append(ConstAudioView audio);

 private:
  void read_inside(Frame start, AudioView out) override;

  int rate_;
  int channels_;
  std::atomic<Frame> frames_ = 0;  // rises once they are in the file
  File file_ = File::scratch();
};

/// Reads all of `source`, in order, into a spool. `on_progress` is told the share that is done.
std::unique_ptr<SpooledAudio> spool(AudioSource& source, const std::stop_token& stop,
                                    const std::function<void(double fraction)>& on_progress);

}  // namespace unbraid
