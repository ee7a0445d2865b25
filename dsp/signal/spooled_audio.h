#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "dsp/os/file.h"
#include "dsp/signal/audio_source.h"

namespace unbraid {

/// Audio of any length, kept as floats in a scratch file so that it takes no memory.
/// Any number of threads may read it at once, while none appends.
class SpooledAudio final : public AudioSource {
 public:
  SpooledAudio(int rate, int channels) : shape_{rate, channels, 0} {}

  AudioShape shape() const override { return shape_; }

  void append(ConstAudioView audio);

 private:
  void read_inside(Frame start, AudioView out) override;

  AudioShape shape_;
  File file_ = File::scratch();
};

/// Reads all of `source`, in order, into a spool. `on_progress` is told the share that is done.
std::unique_ptr<SpooledAudio> spool(AudioSource& source, const std::stop_token& stop,
                                    const std::function<void(double fraction)>& on_progress);

}  // namespace unbraid
