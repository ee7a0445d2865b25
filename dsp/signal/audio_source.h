#pragma once

#include "dsp/signal/audio_buffer.h"

namespace unbraid {

struct AudioShape {
  int rate = 0;  // Hz
  int channels = 0;
  Frame frames = 0;

  double seconds() const { return static_cast<double>(frames) / rate; }
  bool operator==(const AudioShape&) const = default;
};

/// Audio that can be read anywhere, and gives the same samples however the reads are cut or ordered.
/// A read may block or throw, so only a worker makes one; and only one at a time, unless a class says more.
/// A source of stems holds them one after another: channel `stem * channels_of_a_stem + channel`.
class AudioSource {
 public:
  virtual ~AudioSource() = default;

  virtual AudioShape shape() const = 0;

  /// Fills `out`, which has the source's channels, from frame `start`. Beyond either end lies silence.
  void read(Frame start, AudioView out);

  AudioBuffer read_all();

 protected:
  /// The range is not empty and lies within the source.
  virtual void read_inside(Frame start, AudioView out) = 0;
};

/// Audio in memory. Any number of threads may read it at once.
class BufferSource final : public AudioSource {
 public:
  BufferSource(AudioBuffer audio, int rate) : audio_(std::move(audio)), rate_(rate) {}

  AudioShape shape() const override { return {rate_, audio_.channels(), audio_.frames()}; }

 private:
  void read_inside(Frame start, AudioView out) override;

  AudioBuffer audio_;
  int rate_;
};

/// A stretch of another source, which must outlive it.
class SourceRange final : public AudioSource {
 public:
  SourceRange(AudioSource& whole, Frame first, Frame frames)
      : whole_(whole), first_(first), frames_(frames) {}

  AudioShape shape() const override { return {whole_.shape().rate, whole_.shape().channels, frames_}; }

 private:
  void read_inside(Frame start, AudioView out) override { whole_.read(first_ + start, out); }

  AudioSource& whole_;
  Frame first_;
  Frame frames_;
};

/// A source that computes whole blocks on a grid fixed at frame 0, which makes its samples independent of
/// how they are read. It keeps the latest block, so reading in order computes each once.
class BlockSource : public AudioSource {
 protected:
  explicit BlockSource(Frame block_frames) : block_frames_(block_frames) {}

  /// `start` is on the grid. The last block is as long as any other; what lies past the end is not used.
  virtual void compute_block(Frame start, AudioView block) = 0;

 private:
  void read_inside(Frame start, AudioView out) final;

  Frame block_frames_;
  Frame held_start_ = -1;
  AudioBuffer held_;
};

}  // namespace unbraid
