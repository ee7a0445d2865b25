#include "dsp/io/frame_spooler.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/decoder.h"
#include "dsp/signal/non_finite.h"

namespace unbraid {
namespace {

constexpr Frame kSpoolBlock = 1 << 15;

/// The file's speakers, or else those that WAV and FLAC assume for that many channels.
AVChannelLayout speakers_of(const AVFrame& frame) {
  if (frame.ch_layout.order == AV_CHANNEL_ORDER_NATIVE) return frame.ch_layout;
  constexpr std::array<std::uint64_t, kMaxInputChannels> kUsual{
      AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,  AV_CH_LAYOUT_SURROUND, AV_CH_LAYOUT_QUAD,
      AV_CH_LAYOUT_5POINT0, AV_CH_LAYOUT_5POINT1, AV_CH_LAYOUT_6POINT1,  AV_CH_LAYOUT_7POINT1};
  AVChannelLayout layout{};
  av_channel_layout_from_mask(&layout, kUsual[frame.ch_layout.nb_channels - 1]);
  return layout;
}

/// The usual downmix, with centre and surrounds 3 dB down. It keeps the LFE too, since that is bass.
std::array<float, 2> stereo_gains(AVChannel speaker) {
  constexpr float kHalfPower = std::numbers::sqrt2_v<float> / 2;
  constexpr std::uint64_t kLeft = AV_CH_BACK_LEFT | AV_CH_SIDE_LEFT | AV_CH_FRONT_LEFT_OF_CENTER |
                                  AV_CH_TOP_FRONT_LEFT | AV_CH_TOP_BACK_LEFT | AV_CH_WIDE_LEFT;
  constexpr std::uint64_t kRight = AV_CH_BACK_RIGHT | AV_CH_SIDE_RIGHT | AV_CH_FRONT_RIGHT_OF_CENTER |
                                   AV_CH_TOP_FRONT_RIGHT | AV_CH_TOP_BACK_RIGHT | AV_CH_WIDE_RIGHT;
  if (speaker == AV_CHAN_FRONT_LEFT || speaker == AV_CHAN_STEREO_LEFT) return {1, 0};
  if (speaker == AV_CHAN_FRONT_RIGHT || speaker == AV_CHAN_STEREO_RIGHT) return {0, 1};
  if (speaker == AV_CHAN_FRONT_CENTER) return {kHalfPower, kHalfPower};
  const std::uint64_t bit = speaker >= 0 && speaker < 64 ? std::uint64_t{1} << speaker : 0;
  if ((bit & kLeft) != 0) return {kHalfPower, 0};
  if ((bit & kRight) != 0) return {0, kHalfPower};
  return {0.5F, 0.5F};
}

}  // namespace

FrameSpooler::FrameSpooler(std::filesystem::path file, int rate, int channels, std::stop_token stop)
    : file_(std::move(file)),
      stop_(std::move(stop)),
      spool_(std::make_shared<SpooledAudio>(rate, std::min(channels, 2))),
      held_(spool_->shape().channels, kSpoolBlock) {}

void FrameSpooler::append(const AVFrame& frame) {
  const std::array input{frame.format, frame.sample_rate, frame.ch_layout.nb_channels};
  if (input != input_) {
    convert(nullptr);
    if (frame.ch_layout.nb_channels > 1 && held_.channels() == 1) widen_to_stereo();
    input_ = input;
    configure(frame);
  }
  convert(&frame);
}

void FrameSpooler::append_silence(Frame frames) {
  if (frames <= 0) return;
  check_room_for(frames);
  const AudioBuffer zeros(held_.channels(), std::min(frames, kSpoolBlock));
  for (; frames > 0; frames -= zeros.frames()) {
    hold(zeros.view().frame_range(0, std::min(frames, zeros.frames())));
  }
}

void FrameSpooler::skip(Frame frames) {
  to_skip_ += std::max<Frame>(frames, 0);
}

void FrameSpooler::stretch(Frame frames, Frame span) {
  const Frame most = span / 50;  // a third of a semitone
  const Frame gain = std::clamp(frames, -most, most);
  const int status = swr_set_compensation(converter_.get(), static_cast<int>(gain), static_cast<int>(span));
  if (status < 0) throw Error("cannot convert the samples: " + ffmpeg::reason(status));
}

Frame FrameSpooler::position() const {
  const Frame in_converter = converter_ ? swr_get_delay(converter_.get(), rate()) : 0;
  return spool_->shape().frames + held_frames_ + in_converter - to_skip_;
}

bool FrameSpooler::has_opposed_channels() const {
  return position() >= rate() &&
         difference_energy_ > 10 * sum_energy_;  // less than a second can be by chance
}

std::shared_ptr<AudioSource> FrameSpooler::finish() {
  convert(nullptr);
  spool_held();
  return spool_;
}

void FrameSpooler::configure(const AVFrame& frame) {
  AVChannelLayout speakers = speakers_of(frame);
  // The converter moves no channel, so any layout of the right size will do for it.
  AVChannelLayout layout{};
  av_channel_layout_default(&layout, speakers.nb_channels);
  SwrContext* converter = nullptr;
  int status = swr_alloc_set_opts2(&converter, &layout, AV_SAMPLE_FMT_FLTP, rate(), &layout,
                                   static_cast<AVSampleFormat>(frame.format), frame.sample_rate, 0, nullptr);
  converter_.reset(converter);
  if (status >= 0) status = swr_init(converter);
  if (status < 0) throw Error("cannot convert the samples: " + ffmpeg::reason(status));

  gains_.clear();
  if (speakers.nb_channels == held_.channels()) return;
  for (int channel = 0; channel < speakers.nb_channels; ++channel) {
    auto& gains = gains_.emplace_back(stereo_gains(av_channel_layout_channel_from_index(&speakers, channel)));
    if (speakers.nb_channels == 1) gains = {1, 1};
  }
}

void FrameSpooler::convert(const AVFrame* frame) {
  if (!converter_) return;
  const int in_frames = frame != nullptr ? frame->nb_samples : 0;
  const int room = swr_get_out_samples(converter_.get(), in_frames);
  if (room <= 0) return;
  AudioView audio = converted_.reshape(input_[2], room);
  std::array<std::uint8_t*, kMaxInputChannels> planes{};
  for (int channel = 0; channel < audio.channels(); ++channel) {
    planes[channel] = reinterpret_cast<std::uint8_t*>(audio[channel].data());
  }
  const auto** const in = frame != nullptr ? const_cast<const std::uint8_t**>(frame->extended_data) : nullptr;
  audio =
      audio.frame_range(0, std::max(swr_convert(converter_.get(), planes.data(), room, in, in_frames), 0));
  repaired_samples_ += zero_non_finite(audio);
  if (gains_.empty()) return hold(audio);

  const AudioView mixed = mixed_.reshape(held_.channels(), audio.frames());
  silence(mixed);
  for (int from = 0; from < audio.channels(); ++from) {
    for (int to = 0; to < mixed.channels(); ++to) {
      add(audio.channel_range(from, 1), mixed.channel_range(to, 1), gains_[from][to]);
    }
  }
  repaired_samples_ += zero_non_finite(mixed);
  hold(mixed);
}

void FrameSpooler::hold(ConstAudioView audio) {
  const Frame skipped = std::min(to_skip_, audio.frames());
  to_skip_ -= skipped;
  for (Frame done = skipped; done < audio.frames();) {
    const Frame count = std::min(audio.frames() - done, held_.frames() - held_frames_);
    copy(audio.frame_range(done, count), held_.view().frame_range(held_frames_, count));
    done += count;
    held_frames_ += count;
    if (held_frames_ == held_.frames()) spool_held();
  }
}

void FrameSpooler::spool_held() {
  throw_if_stopped(stop_);
  check_room_for(0);
  constexpr Frame kStride = 61;  // a sample of the frames tells the polarity
  for (Frame frame = 0; held_.channels() == 2 && frame < held_frames_; frame += kStride) {
    const double left = held_[0][frame];
    const double right = held_[1][frame];
    sum_energy_ += (left + right) * (left + right);
    difference_energy_ += (left - right) * (left - right);
  }
  spool_->append(held_.view().frame_range(0, held_frames_));
  held_frames_ = 0;
}

void FrameSpooler::widen_to_stereo() {
  spool_held();
  const std::shared_ptr<SpooledAudio> mono = std::exchange(spool_, std::make_shared<SpooledAudio>(rate(), 2));
  const AudioView both = held_.reshape(2, kSpoolBlock);
  for (Frame start = 0; start < mono->shape().frames; start += kSpoolBlock) {
    mono->read(start, both.channel_range(0, 1));
    copy(both.channel_range(0, 1), both.channel_range(1, 1));
    held_frames_ = std::min(kSpoolBlock, mono->shape().frames - start);
    spool_held();
  }
}

void FrameSpooler::check_room_for(Frame frames) const {
  if (spool_->shape().frames + held_frames_ + frames > Frame{kMaxInputHours} * 3600 * rate()) {
    throw file_error(file_, concat("is longer than the limit of ", kMaxInputHours, " hours"));
  }
}

}  // namespace unbraid
