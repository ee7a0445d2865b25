#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "app/engine/playback/voice.h"
#include "dsp/base/ring.h"
#include "dsp/os/doorbell.h"

namespace unbraid {

/// The largest samples heard since they were last taken.
struct Levels {
  std::array<float, kMaxStems> stems{};
  float master = 0;
};

/// The transport. A thread of its own renders a little ahead into a ring, from which the audio device's
/// callback only copies. One thread, the window's, calls everything but `fill`.
class Player {
 public:
  Player();
  ~Player();

  /// The rate at which `fill` is called.
  void set_device_rate(int rate);
  /// Heard at once, without a click. A programme with no mix stops playback.
  void set_programme(Programme programme);

  /// Starts with the count-in, if the arrangement has one.
  void play();
  void pause();
  void seek(Frame position);

  /// It turns false by itself at the end.
  bool playing() const;
  /// The source frame that is being heard.
  Frame position() const;
  /// Of the stems that are being heard; `missing` while that is the mix.
  Quality quality() const;
  /// That which is being heard, or was last: the arrangement's, unless the trainer has raised it.
  double speed() const;
  Levels take_levels();
  /// How often the device has found the ring empty. Each time, the player renders further ahead.
  int dropouts() const { return dropouts_; }
  /// Why playback stopped, if the audio could not be read.
  std::optional<std::string> take_failure();

  /// For the audio callback: never allocates, locks or waits. Returns the frames that were not silence for
  /// want of anything to play.
  Frame fill(std::span<float> left, std::span<float> right);

 private:
  static constexpr Frame kPacketFrames = 256;

  struct Packet {
    std::array<float, 2 * kPacketFrames> samples;  // planar
    Levels levels;
    Frame position;       // at its end
    std::uint64_t jump;   // the request that it answers
    int passes;           // that the trainer has counted
    std::uint64_t drill;  // to which they belong
    Quality quality;
    bool last;  // nothing follows, and that is no dropout
  };

  struct Request {
    Programme programme;
    int device_rate = 0;
    bool playing = false;
    bool counted_in = false;
    Frame position = 0;
    std::uint64_t drill = 0;    // rises when the trainer is to start again
    std::uint64_t jump = 0;     // rises with each play, pause and seek
    std::uint64_t edition = 0;  // rises with any change
  };

  class Stage;

  void jump(Frame position, bool playing, bool counted_in = false);
  void render(const std::stop_token& stop);
  void publish(const Packet& packet);

  Ring<Packet> ring_;
  mutable std::mutex mutex_;
  Request request_;                     // the window writes it under the lock
  std::optional<std::string> failure_;  // under the lock
  Doorbell doorbell_;

  // From the callback.
  std::atomic<std::uint64_t> heard_jump_ = 0;
  std::atomic<std::uint64_t> ended_jump_ = 0;
  std::atomic<Frame> heard_position_ = 0;
  std::atomic<int> heard_passes_ = 0;
  std::atomic<std::uint64_t> heard_drill_ = 0;
  std::atomic<Frame> device_block_ = 0;
  std::array<std::atomic<float>, kMaxStems + 1> peaks_{};  // the stems, then the master
  std::atomic<int> dropouts_ = 0;
  std::atomic<Quality> heard_quality_ = Quality::missing;

  // The callback's own.
  bool starved_ = false;
  Packet current_{.last = true};
  Frame current_used_ = kPacketFrames;

  std::jthread renderer_;
};

}  // namespace unbraid
