#include "app/engine/playback/player.h"

#include <algorithm>
#include <utility>

#include "app/engine/playback/rate_converter.h"
#include "dsp/base/denormals.h"
#include "dsp/mix/crossfade.h"

namespace unbraid {
namespace {

constexpr Index kRingPackets = 512;
/// How far ahead it renders at first: the delay before a change is heard.
constexpr Frame kLeadMilliseconds = 80;
constexpr int kMaxLeadSteps = 6;
constexpr int kFadesPerSecond = 100;

double speed_after(const Programme& programme, int passes) {
  const double speed = programme.arrangement.speed;
  return programme.trainer && programme.loop ? programme.trainer->speed_after(speed, passes) : speed;
}

bool is_same_drill(const Programme& one, const Programme& other) {
  return one.mix == other.mix && one.trainer == other.trainer && one.loop == other.loop &&
         one.arrangement.speed == other.arrangement.speed;
}

}  // namespace

/// The render thread's state: the voice that is playing, and the one that it is fading from.
class Player::Stage {
 public:
  bool sounding() const { return voice_ || fading(); }
  /// A request waits until the fade before it is over, so that none is cut short.
  bool fading() const { return faded_ < fade_frames_; }

  void follow(const Request& request) {
    const bool jumped = std::exchange(jump_, request.jump) != request.jump;
    if (!request.playing || !request.programme.mix || request.device_rate == 0) {
      programme_ = {};  // or a closed song would stay open
      return fade_to(nullptr);
    }
    if (!jumped && !voice_) {  // it has played to the end
      programme_ = {};
      return;
    }
    if (const std::pair rates{request.programme.mix->shape().rate, request.device_rate}; rates != rates_) {
      converter_.emplace(rates.first, rates.second);
      rates_ = rates;
    }
    programme_ = request.programme;
    if (std::exchange(drill_, request.drill) != request.drill) passes_ = 0;
    if (!jumped && voice_->adopt(trained())) return;
    const Frame start = jumped ? request.position : voice_->position();
    const bool counted_in = jumped ? request.counted_in : voice_->counting_in();
    const bool from_silence = !voice_;
    fade_to(std::make_unique<Voice>(trained(), start, counted_in));
    // The top of a song or of a count-in needs no fade, and would lose its first transient to one.
    if (from_silence && (start == 0 || voice_->counting_in())) faded_ = fade_frames_;
  }

  Packet next_packet() {
    train();
    Packet packet{.jump = jump_, .passes = passes_, .drill = drill_};
    const AudioView audio(packet.samples.data(), 2, kPacketFrames, kPacketFrames);
    converter_->pull(audio, [this](AudioView block) { render(block); });
    packet.levels.master = peak(audio);
    if (voice_) {
      voice_->take_peaks(packet.levels.stems);
      position_ = voice_->position();
      packet.quality = voice_->quality();
      if (voice_->finished() && !fading()) fade_to(nullptr);
    }
    packet.position = position_;
    packet.last = !sounding();
    return packet;
  }

  /// Stops dead, and gives the packet that says so.
  Packet abandon() {
    voice_ = previous_ = nullptr;
    faded_ = fade_frames_;
    return {.position = position_, .jump = jump_, .last = true};
  }

 private:
  Programme trained() const {
    Programme programme = programme_;
    programme.arrangement.speed = speed_after(programme_, passes_);
    return programme;
  }

  void train() {
    if (!voice_ || fading() || speed_after(programme_, passes_ + 1) == speed_after(programme_, passes_))
      return;
    if (!voice_->has_ended_a_pass()) return;
    ++passes_;
    fade_to(std::make_unique<Voice>(trained(), voice_->position()));
  }

  void fade_to(std::shared_ptr<Voice> next) {
    if (!voice_ && !next) return;
    previous_ = std::exchange(voice_, std::move(next));
    fade_frames_ = rates_.first / kFadesPerSecond;
    faded_ = 0;
  }

  void render(AudioView out) {
    const auto render_voice = [](Voice* voice, AudioView audio) {
      voice ? voice->render(audio) : silence(audio);
    };
    render_voice(voice_.get(), out);
    if (!fading()) return;
    const AudioView old = old_audio_.reshape(2, out.frames());
    render_voice(previous_.get(), old);
    crossfade(old, out, out, faded_, fade_frames_);
    faded_ += out.frames();
    if (!fading()) previous_ = nullptr;
  }

  Programme programme_;  // at the speed from which the trainer starts
  std::uint64_t drill_ = 0;
  int passes_ = 0;
  std::shared_ptr<Voice> voice_;
  std::shared_ptr<Voice> previous_;
  Frame fade_frames_ = 0;
  Frame faded_ = 0;
  AudioBuffer old_audio_;
  std::pair<int, int> rates_;  // the song's and the device's
  std::optional<RateConverter> converter_;
  std::uint64_t jump_ = 0;
  Frame position_ = 0;
};

Player::Player() : ring_(kRingPackets), renderer_([this](const std::stop_token& stop) { render(stop); }) {}

Player::~Player() {
  renderer_.request_stop();
  doorbell_.ring();
}

void Player::set_device_rate(int rate) {
  {
    const std::lock_guard lock(mutex_);
    request_.device_rate = rate;
  }
  jump(position(), playing());
}

void Player::set_programme(Programme programme) {
  if (!programme.mix) pause();
  const std::lock_guard lock(mutex_);
  if (!is_same_drill(request_.programme, programme)) ++request_.drill;
  std::swap(request_.programme, programme);
  ++request_.edition;
  doorbell_.ring();
}

void Player::jump(Frame position, bool playing, bool counted_in) {
  const std::lock_guard lock(mutex_);
  request_.position = position;
  request_.playing = playing && request_.programme.mix && request_.device_rate > 0;
  request_.counted_in = counted_in;
  ++request_.jump;
  ++request_.edition;
  doorbell_.ring();
}

void Player::play() {
  if (!playing()) jump(position(), true, true);
}

void Player::pause() {
  jump(position(), false);
}

void Player::seek(Frame position) {
  jump(position, playing());
}

bool Player::playing() const {
  return request_.playing && ended_jump_ != request_.jump;
}

Frame Player::position() const {
  return request_.playing && heard_jump_ == request_.jump ? heard_position_.load() : request_.position;
}

Quality Player::quality() const {
  return playing() && heard_jump_ == request_.jump ? heard_quality_.load() : Quality::missing;
}

double Player::speed() const {
  return speed_after(request_.programme, heard_drill_ == request_.drill ? heard_passes_.load() : 0);
}

Levels Player::take_levels() {
  Levels levels{.master = peaks_.back().exchange(0)};
  for (int stem = 0; stem < kMaxStems; ++stem) levels.stems[stem] = peaks_[stem].exchange(0);
  return levels;
}

std::optional<std::string> Player::take_failure() {
  const std::lock_guard lock(mutex_);
  return std::exchange(failure_, std::nullopt);
}

void Player::render(const std::stop_token& stop) {
  const FlushDenormals flush;
  Stage stage;
  std::uint64_t edition = 0;
  int rate = 0;
  std::vector<Packet> batch;
  const auto next_request = [&]() -> std::optional<Request> {
    const std::lock_guard lock(mutex_);
    if (std::exchange(edition, request_.edition) == request_.edition) return std::nullopt;
    rate = request_.device_rate;
    return request_;
  };
  while (!stop.stop_requested()) {
    batch.clear();
    try {
      // From silence, the whole lead goes in at once, or the callback would catch up with it.
      const bool starting = !stage.sounding();
      if (const auto request = stage.fading() ? std::nullopt : next_request()) stage.follow(*request);
      const Frame lead = rate * kLeadMilliseconds / 1000 * (1 + std::min(dropouts_.load(), kMaxLeadSteps));
      const Index wanted =
          std::min(ceil_div(lead + device_block_, kPacketFrames), kRingPackets - 1) - ring_.readable();
      while (stage.sounding() && std::ssize(batch) < (starting ? wanted : std::min<Index>(wanted, 1)))
        batch.push_back(stage.next_packet());
    } catch (const std::exception& error) {
      batch = {stage.abandon()};
      const std::lock_guard lock(mutex_);
      failure_ = error.what();
    }
    ring_.push(batch);
    if (batch.empty()) doorbell_.wait(std::chrono::seconds(1));
  }
}

void Player::publish(const Packet& packet) {
  const auto raise = [](std::atomic<float>& held, float level) { held = std::max(held.load(), level); };
  for (int stem = 0; stem < kMaxStems; ++stem) raise(peaks_[stem], packet.levels.stems[stem]);
  raise(peaks_.back(), packet.levels.master);
  heard_position_ = packet.position;
  heard_quality_ = packet.quality;
  heard_passes_ = packet.passes;
  heard_drill_ = packet.drill;
  heard_jump_ = packet.jump;
  if (packet.last) ended_jump_ = packet.jump;
}

Frame Player::fill(std::span<float> left, std::span<float> right) {
  const Frame frames = std::ssize(left);
  device_block_ = frames;
  Frame done = 0;
  while (done < frames) {
    if (current_used_ == kPacketFrames) {
      if (!ring_.pop({&current_, 1})) break;
      current_used_ = 0;
      starved_ = false;
      publish(current_);
    }
    const Frame count = std::min(frames - done, kPacketFrames - current_used_);
    std::copy_n(&current_.samples[current_used_], count, &left[done]);
    std::copy_n(&current_.samples[kPacketFrames + current_used_], count, &right[done]);
    current_used_ += count;
    done += count;
  }
  std::fill(left.begin() + done, left.end(), 0);
  std::fill(right.begin() + done, right.end(), 0);
  if (done < frames && !current_.last && !std::exchange(starved_, true)) ++dropouts_;
  if (done > 0) doorbell_.ring();
  return done;
}

}  // namespace unbraid
