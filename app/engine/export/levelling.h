#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/engine/export/export_options.h"
#include "dsp/analysis/loudness.h"
#include "dsp/base/thread_pool.h"
#include "dsp/render/limiter.h"

// How loud an export's files come out. All of them get one gain, so that they still fit together; only a
// click track stays as it is.

namespace unbraid {

/// Where the music lies among the channels of an export's parts. It comes first.
struct MusicChannels {
  int each = 0;   // of one part
  int all = 0;    // without a click track
  int heard = 0;  // the parts whose sum is what a listener hears
};

/// The peak of an export's music, and if asked its loudness, as it goes by.
class MusicMeter {
 public:
  MusicMeter(int rate, MusicChannels channels, bool with_loudness);

  /// Throws if a sample is not finite.
  void add(ConstAudioView parts);
  float highest() const { return highest_; }
  std::optional<double> lufs() const { return loudness_ ? loudness_->result().lufs : std::nullopt; }

 private:
  MusicChannels channels_;
  float highest_ = 0;
  std::optional<LoudnessMeter> loudness_;
  AudioBuffer sum_;
};

struct Level {
  float gain = 1;
  std::optional<float> ceiling;  // of a limiter after the gain
  std::vector<std::string> notices;
};

/// What the options call for, once all of the music has been measured. `parts` may be null unless they ask
/// for both a loudness and the limiter, which takes trial runs.
Level choose_level(const ExportOptions& options, bool can_clip, const MusicMeter& measured,
                   AudioSource* parts, MusicChannels channels, const std::stop_token& stop);

/// An export's parts at a level. Read it in order.
class LevelledParts final : public AudioSource {
 public:
  /// `parts` must outlive it, and is read more than once.
  LevelledParts(AudioSource& parts, MusicChannels channels, const Level& level);

  AudioShape shape() const override { return parts_.shape(); }

 private:
  /// The first channels of another source.
  class Music final : public AudioSource {
   public:
    Music(AudioSource& parts, int channels) : parts_(parts), channels_(channels) {}
    AudioShape shape() const override { return {parts_.shape().rate, channels_, parts_.shape().frames}; }

   private:
    void read_inside(Frame start, AudioView out) override;

    AudioSource& parts_;
    int channels_;
    AudioBuffer all_;
  };

  void read_inside(Frame start, AudioView out) override;

  AudioSource& parts_;
  float gain_;
  Music music_;
  std::optional<LimitedSource> limited_;
};

}  // namespace unbraid
