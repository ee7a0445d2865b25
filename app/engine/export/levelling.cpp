#include "app/engine/export/levelling.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// The peak after rescaling, with room for dither.
constexpr float kRescaledPeak = 0.999F;
/// -1 dB, which leaves room for the peaks between samples and for a lossy encoder's.
constexpr float kLoudnessCeiling = 0.891F;
constexpr double kLoudnessTolerance = 0.05;  // LU

float ratio_of(double db) {
  return static_cast<float>(std::pow(10, db / 20));
}

std::string decibels(float ratio) {
  return fixed(20 * std::log10(ratio), 2) + " dB";
}

std::string shortfall_notice(double reached, double target) {
  return concat("the loudness is ", fixed(reached, 1), " LUFS, short of ", target);
}

double loudness_at(const Level& level, AudioSource& parts, MusicChannels channels,
                   const std::stop_token& stop) {
  LevelledParts levelled(parts, channels, level);
  const AudioShape shape = parts.shape();
  MusicMeter meter(shape.rate, channels, true);
  AudioBuffer block;
  for (Frame start = 0; start < shape.frames; start += shape.rate) {
    throw_if_stopped(stop);
    levelled.read(start, block.reshape(shape.channels, std::min<Frame>(shape.rate, shape.frames - start)));
    meter.add(block);
  }
  return meter.lufs().value_or(kQuietestLufs);
}

/// The limiter takes some of the loudness away, so the gain rises until that is made up.
void make_up_for_limiting(Level& level, double target, FunctionRef<double(const Level&)> measure) {
  constexpr int kMostTrials = 6;
  constexpr double kMostMakeUpDb = 12;
  constexpr double kLeastYield = 0.2;  // LU for each dB
  const float plain_gain = level.gain;
  double make_up_db = 0;
  double reached = measure(level);
  double yield = 1;
  for (int trial = 1; trial < kMostTrials && std::abs(target - reached) > kLoudnessTolerance; ++trial) {
    const double next_db = std::clamp(make_up_db + (target - reached) / yield, 0.0, kMostMakeUpDb);
    if (next_db == make_up_db) break;
    level.gain = plain_gain * ratio_of(next_db);
    const double next = measure(level);
    yield = std::clamp((next - reached) / (next_db - make_up_db), kLeastYield, 1.0);
    make_up_db = next_db;
    reached = next;
  }
  if (target - reached > 2 * kLoudnessTolerance) level.notices.push_back(shortfall_notice(reached, target));
}

}  // namespace

MusicMeter::MusicMeter(int rate, MusicChannels channels, bool with_loudness) : channels_(channels) {
  if (with_loudness) loudness_.emplace(rate, channels.each);
}

void MusicMeter::add(ConstAudioView parts) {
  const float block_peak = peak(parts.channel_range(0, channels_.all));
  if (!std::isfinite(block_peak)) throw Error("the stems are not finite; the model's weights may be damaged");
  highest_ = std::max(highest_, block_peak);
  if (!loudness_) return;
  const AudioView sum = sum_.reshape(channels_.each, parts.frames());
  silence(sum);
  for (int first = 0; first < channels_.heard; first += channels_.each)
    unbraid::add(parts.channel_range(first, channels_.each), sum);
  loudness_->add(sum);
}

Level choose_level(const ExportOptions& options, bool can_clip, const MusicMeter& measured,
                   AudioSource* parts, MusicChannels channels, const std::stop_token& stop) {
  Level level;
  const std::optional<double> lufs = measured.lufs();
  if (lufs) {
    level.gain = ratio_of(*options.loudness - *lufs);
  } else if (options.loudness) {
    level.notices.emplace_back("the output is silent or too short to have a loudness, so its level was kept");
  }

  const float highest = measured.highest() * level.gain;
  if (options.clip_mode == ClipMode::limit) {
    const float ceiling = lufs ? kLoudnessCeiling : 1;
    if (highest <= ceiling) return level;
    level.ceiling = ceiling;
    if (lufs) {
      make_up_for_limiting(level, *options.loudness,
                           [&](const Level& trial) { return loudness_at(trial, *parts, channels, stop); });
    }
    level.notices.push_back(
        concat("the peaks were limited, by up to ", decibels(measured.highest() * level.gain / ceiling)));
  } else if (can_clip && highest > 1 && options.clip_mode == ClipMode::rescale) {
    level.gain = kRescaledPeak / measured.highest();
    level.notices.push_back(
        concat("the output would clip, so all of it got a gain of ", decibels(level.gain)));
    if (lufs)
      level.notices.push_back(shortfall_notice(*lufs + 20 * std::log10(level.gain), *options.loudness));
  } else if (can_clip && highest > 1) {
    level.notices.push_back(concat("the output clips, by up to ", decibels(highest)));
  }
  return level;
}

LevelledParts::LevelledParts(AudioSource& parts, MusicChannels channels, const Level& level)
    : parts_(parts), gain_(level.gain), music_(parts, channels.all) {
  if (level.ceiling) limited_.emplace(music_, level.gain, *level.ceiling);
}

void LevelledParts::Music::read_inside(Frame start, AudioView out) {
  parts_.read(start, all_.reshape(parts_.shape().channels, out.frames()));
  copy(all_.view().channel_range(0, channels_), out);
}

void LevelledParts::read_inside(Frame start, AudioView out) {
  parts_.read(start, out);
  const AudioView music = out.channel_range(0, music_.shape().channels);
  if (limited_) {
    limited_->read(start, music);
  } else {
    scale(music, gain_);
  }
}

}  // namespace unbraid
