#pragma once

#include <optional>
#include <string>

namespace unbraid {

/// Rises whenever the same audio, model and settings would give other stems. Part of every cache key.
constexpr int kEngineVersion = 1;

/// That of `builtin` and SCNet. Keys and stored queues give it where none is chosen.
constexpr double kUsualOverlap = 0.25;
constexpr double kMaxOverlap = 0.95;
constexpr double kMinSegmentSeconds = 0.25;
constexpr double kMaxSegmentSeconds = 120;
constexpr double kMaxUnsplitSeconds = 600;
constexpr int kMaxShifts = 32;

struct NetworkInfo;

struct SeparationSettings {
  /// The share of a chunk that the next one covers too; by default, what is usual for the network.
  std::optional<double> overlap;
  /// The length of a chunk; by default, the network's own.
  std::optional<double> segment_seconds;
  /// False: one pass over the whole source, with no chunks and no extra padding.
  bool split = true;
  /// Passes to average, each on a grid of chunks that is shifted by a fixed amount.
  int shifts = 1;
  /// The network's own output: the level is left alone, and the stems need not sum to the source.
  bool raw = false;

  /// Throws an Error of the kind `usage` if a value is past its limit.
  void validate() const;
  /// With the overlap filled in.
  SeparationSettings for_network(const NetworkInfo& info) const;
  /// Text that differs for other settings, and for another version of the engine.
  std::string cache_key() const;

  bool operator==(const SeparationSettings&) const = default;
};

}  // namespace unbraid
