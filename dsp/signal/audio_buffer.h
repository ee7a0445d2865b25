#pragma once

#include <cassert>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace unbraid {

/// A position or a length in frames. A frame is one sample of every channel.
using Frame = std::int64_t;

/// Planar audio that someone else owns.
template <class Sample>
class BasicAudioView {
 public:
  BasicAudioView() = default;
  /// `stride` is the distance in samples from one channel to the next.
  BasicAudioView(Sample* data, int channels, Frame frames, Frame stride)
      : data_(data), channels_(channels), frames_(frames), stride_(stride) {}

  operator BasicAudioView<const Sample>() const
    requires(!std::is_const_v<Sample>)
  {
    return {data_, channels_, frames_, stride_};
  }

  int channels() const { return channels_; }
  Frame frames() const { return frames_; }

  std::span<Sample> operator[](int channel) const {
    assert(channel >= 0 && channel < channels_);
    return {data_ + channel * stride_, static_cast<std::size_t>(frames_)};
  }

  BasicAudioView frame_range(Frame first, Frame count) const {
    assert(first >= 0 && count >= 0 && first + count <= frames_);
    return {data_ + first, channels_, count, stride_};
  }

  BasicAudioView channel_range(int first, int count) const {
    assert(first >= 0 && count >= 0 && first + count <= channels_);
    return {data_ + first * stride_, count, frames_, stride_};
  }

 private:
  Sample* data_ = nullptr;
  int channels_ = 0;
  Frame frames_ = 0;
  Frame stride_ = 0;
};

using AudioView = BasicAudioView<float>;
using ConstAudioView = BasicAudioView<const float>;

/// Planar audio that owns its samples.
class AudioBuffer {
 public:
  AudioBuffer() = default;
  /// Silence.
  AudioBuffer(int channels, Frame frames) { reshape(channels, frames); }
  explicit AudioBuffer(ConstAudioView audio);

  /// Leaves the samples unspecified. Allocates only to grow past the largest size so far.
  AudioView reshape(int channels, Frame frames);

  int channels() const { return channels_; }
  Frame frames() const { return frames_; }

  AudioView view() { return {samples_.data(), channels_, frames_, frames_}; }
  ConstAudioView view() const { return {samples_.data(), channels_, frames_, frames_}; }
  operator AudioView() { return view(); }
  operator ConstAudioView() const { return view(); }
  std::span<float> operator[](int channel) { return view()[channel]; }
  std::span<const float> operator[](int channel) const { return view()[channel]; }

 private:
  std::vector<float> samples_;
  int channels_ = 0;
  Frame frames_ = 0;
};

// Where these take two views, both have the same shape.

void copy(ConstAudioView from, AudioView to);
void add(ConstAudioView from, AudioView to, float gain = 1);
void scale(AudioView audio, float gain);
void silence(AudioView audio);
/// The largest absolute sample.
float peak(ConstAudioView audio);

void interleave(ConstAudioView from, std::span<float> to);
void deinterleave(std::span<const float> from, AudioView to);

}  // namespace unbraid
