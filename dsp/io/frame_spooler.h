#pragma once

#include <array>
#include <memory>
#include <vector>

#include "dsp/io/ffmpeg.h"
#include "dsp/signal/spooled_audio.h"

namespace unbraid {

/// Turns a decoder's frames into finite mono or stereo floats on disk. The first frame sets the rate and the
/// channels; later ones that differ, as in joined files and broadcasts, are converted to match.
class FrameSpooler {
 public:
  /// The most that `finish` can take off the end.
  static constexpr Frame kMaxTrim = 8192;

  explicit FrameSpooler(const AVFrame& first);

  void append(const AVFrame& frame);
  void append_silence(Frame frames);

  int rate() const { return spool_->shape().rate; }
  Frame frames() const { return spool_->shape().frames + held_frames_; }
  /// How many samples were not finite, and became zero.
  std::int64_t repaired_samples() const { return repaired_samples_; }

  /// All but the last `trim` frames.
  std::shared_ptr<AudioSource> finish(Frame trim);

 private:
  void configure(const AVFrame& frame);
  /// With no frame, it drains the converter.
  void convert(const AVFrame* frame);
  void hold(ConstAudioView audio);

  std::shared_ptr<SpooledAudio> spool_;
  ffmpeg::Owned<SwrContext> converter_;
  std::array<int, 3> input_{};               // the converter's sample format, rate and channels
  std::vector<std::array<float, 2>> gains_;  // [input channel][output channel]; empty if they are the same
  AudioBuffer converted_;
  AudioBuffer mixed_;
  AudioBuffer held_;  // the newest frames, which may yet prove to be padding
  Frame held_frames_ = 0;
  std::int64_t repaired_samples_ = 0;
};

}  // namespace unbraid
