#pragma once

#include <array>
#include <filesystem>
#include <memory>
#include <stop_token>
#include <vector>

#include "dsp/io/ffmpeg.h"
#include "dsp/signal/spooled_audio.h"

namespace unbraid {

/// Turns a decoder's frames into finite mono or stereo floats on disk, at one rate. Frames that differ, as in
/// joined files and broadcasts, are converted. The result is mono only if every frame is.
class FrameSpooler {
 public:
  /// `file` is named if the audio passes the limit on length.
  FrameSpooler(std::filesystem::path file, int rate, int channels, std::stop_token stop);

  void append(const AVFrame& frame);
  /// Both do nothing for a count below 1. `skip` drops that much of what comes next.
  void append_silence(Frame frames);
  void skip(Frame frames);
  /// Resamples so as to gain `frames`, or lose them if negative, over the next `span`.
  void stretch(Frame frames, Frame span);

  int rate() const { return spool_->shape().rate; }
  /// Where the next frame will start. It is negative while the start is being skipped.
  Frame position() const;
  /// How many samples were not finite, and became zero.
  std::int64_t repaired_samples() const { return repaired_samples_; }
  /// Whether one channel is close to the other upside down.
  bool has_opposed_channels() const;

  std::shared_ptr<AudioSource> so_far() const { return spool_; }
  std::shared_ptr<AudioSource> finish();

 private:
  void configure(const AVFrame& frame);
  /// With no frame, it drains the converter.
  void convert(const AVFrame* frame);
  void hold(ConstAudioView audio);
  void spool_held();
  void widen_to_stereo();
  void check_room_for(Frame frames) const;

  std::filesystem::path file_;
  std::stop_token stop_;
  std::shared_ptr<SpooledAudio> spool_;
  ffmpeg::Owned<SwrContext> converter_;
  std::array<int, 3> input_{};               // the converter's sample format, rate and channels
  std::vector<std::array<float, 2>> gains_;  // [input channel][output channel]; empty if they are the same
  AudioBuffer converted_;
  AudioBuffer mixed_;
  AudioBuffer held_;  // the newest frames, until they fill a block
  Frame held_frames_ = 0;
  Frame to_skip_ = 0;
  std::int64_t repaired_samples_ = 0;
  double sum_energy_ = 0;  // of left plus right, and of left minus right
  double difference_energy_ = 0;
};

}  // namespace unbraid
