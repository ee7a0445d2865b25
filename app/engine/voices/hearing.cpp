#include "app/engine/voices/hearing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/signal/profile.h"
#include "dsp/signal/resampled_source.h"
#include "dsp/signal/spooled_audio.h"

namespace unbraid::voices {
namespace {

// Ratios of power.
constexpr float kSilenceBelowPeak = 1e-4F;
constexpr float kPauseBelowLoud = 3e-3F;
/// Of the vocal stem over the others. Below the first it holds only their bleed, and above the second a
/// voice. Between them it depends on how far forward the song's singer stands.
constexpr float kSurelyBleed = 0.012F;
constexpr float kSurelyVoice = 0.08F;
constexpr float kBleedBelowVoice = 0.15F;
constexpr float kQuietestVoice = 1e-8F;

/// The mean square of a loud moment in what the built-in encoder was trained on.
constexpr float kUsualPower = 0.003F;

// In columns, to each side.
constexpr Index kSyllableReach = 3;
constexpr Index kPhraseReach = 24;

/// Two channels: the voice, and the sum of the other stems, each in mono.
class VoiceAndRest final : public AudioSource {
 public:
  explicit VoiceAndRest(const Vocal& vocal) : vocal_(vocal) {}

  AudioShape shape() const override { return {vocal_.stems.shape().rate, 2, vocal_.stems.shape().frames}; }

 private:
  void read_inside(Frame start, AudioView out) override {
    const AudioView stems = buffer_.reshape(vocal_.stems.shape().channels, out.frames());
    const int stem_channels = stems.channels() / vocal_.stem_count;
    vocal_.stems.read(start, stems);
    silence(out);
    for (int channel = 0; channel < stems.channels(); ++channel) {
      const bool sung = std::ranges::count(vocal_.sung, channel / stem_channels) > 0;
      add(stems.channel_range(channel, 1), out.channel_range(sung ? 0 : 1, 1),
          1 / static_cast<float>(stem_channels));
    }
  }

  Vocal vocal_;
  AudioBuffer buffer_;
};

std::unique_ptr<AudioSource> at_encoder_rate(const Vocal& vocal, const Listener& listener) {
  check_length(vocal.stems.shape().seconds());
  VoiceAndRest pair(vocal);
  std::optional<ResampledSource> resampled;
  AudioSource& source = pair.shape().rate == style::kRate
                            ? static_cast<AudioSource&>(pair)
                            : resampled.emplace(pair, style::kRate, listener.workers);
  return spool(source, listener.workers.stop, listener.on_progress);
}

std::vector<float> moving_mean(const std::vector<float>& values, Index reach) {
  std::vector<float> means(values.size());
  for (Index index = 0; index < std::ssize(values); ++index) {
    const Index first = std::max<Index>(index - reach, 0);
    const Index end = std::min(index + reach + 1, std::ssize(values));
    means[index] =
        std::accumulate(values.begin() + first, values.begin() + end, 0.0F) / static_cast<float>(end - first);
  }
  return means;
}

/// Nine in ten of the values at `columns` lie below it.
float high_value(const std::vector<float>& values, const std::vector<Index>& columns) {
  std::vector<float> chosen(columns.size());
  std::ranges::transform(columns, chosen.begin(), [&](Index column) { return values[column]; });
  std::ranges::sort(chosen);
  return chosen.empty() ? 0 : chosen[chosen.size() * 9 / 10];
}

std::vector<float> encode_mel(ConstTensorView mel, const VoiceEncoder& encoder, Workspace& workspace) {
  std::vector<float> values = encoder.network->encode(mel, workspace);
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
    throw Error("its style is not finite; the encoder's weights may be damaged");
  return values;
}

}  // namespace

std::vector<float> Hearing::encode(std::span<const Index> columns, const VoiceEncoder& encoder,
                                   Workspace& workspace) const {
  return encode_mel(style::log_mel(powers, columns, kUsualPower / loud_power, workspace), encoder, workspace);
}

Leaves sung_leaves(const StemLayout& layout) {
  Leaves sung = layout.leaves_with(Role::vocals);
  if (!sung.empty()) return sung;
  throw Error(concat("the model has no vocals; its stems are ", printable(join(layout.ids(), ", "))),
              Error::Kind::usage);
}

void check_length(double seconds) {
  if (seconds > kMaxHours * 3600)
    throw Error(concat("is past the limit of ", kMaxHours, " hours for listening to voices"));
}

std::optional<Hearing> hear(const Vocal& vocal, const Listener& listener) {
  const std::unique_ptr<AudioSource> audio = at_encoder_rate(vocal, listener);
  const std::vector<std::vector<float>> levels = mean_squares(*audio, style::kHop);
  const std::vector<float> syllables = moving_mean(levels[0], kSyllableReach);
  std::vector<float> prominence = moving_mean(levels[0], kPhraseReach);
  std::ranges::transform(prominence, moving_mean(levels[1], kPhraseReach), prominence.begin(),
                         [](float voice, float rest) { return voice / (rest + kQuietestVoice); });

  Hearing hearing{.sounding = std::vector<Index>(syllables.size())};
  std::iota(hearing.sounding.begin(), hearing.sounding.end(), 0);
  const auto keep_above = [&](const std::vector<float>& values, float floor) {
    std::erase_if(hearing.sounding, [&](Index column) { return !(values[column] > floor); });
  };
  keep_above(syllables, std::max(std::ranges::max(syllables) * kSilenceBelowPeak, kQuietestVoice));
  hearing.loud_power = high_value(syllables, hearing.sounding);
  keep_above(syllables, hearing.loud_power * kPauseBelowLoud);
  keep_above(prominence, std::clamp(high_value(prominence, hearing.sounding) * kBleedBelowVoice, kSurelyBleed,
                                    kSurelyVoice));
  if (std::ssize(hearing.sounding) < kColumnsPerSecond) return std::nullopt;
  hearing.powers = style::mel_powers(*audio, listener.workers);
  return hearing;
}

std::optional<StyleVector> style_of(const Vocal& vocal, const Listener& listener) {
  const VoiceEncoder& encoder = listener.encoder;
  Workspace workspace(listener.workers);
  if (vocal.stem_count > 1) {
    const std::optional<Hearing> hearing = hear(vocal, listener);
    if (!hearing) return std::nullopt;
    return StyleVector{encoder.name, encoder.hash, hearing->encode(hearing->sounding, encoder, workspace)};
  }
  const std::unique_ptr<AudioSource> audio = at_encoder_rate(vocal, listener);
  SourceRange voice = style::trimmed(*audio);
  if (voice.shape().seconds() < 1) return std::nullopt;
  const std::vector<float> powers = style::mel_powers(voice, listener.workers);
  std::vector<Index> columns(powers.size() / style::kMelBands);
  std::iota(columns.begin(), columns.end(), 0);
  return StyleVector{encoder.name, encoder.hash,
                     encode_mel(style::log_mel(powers, columns, 1, workspace), encoder, workspace)};
}

}  // namespace unbraid::voices
