#pragma once

#include <QByteArray>
#include <QMap>
#include <QStringList>
#include <filesystem>

#include "app/engine/export/export_options.h"

namespace unbraid {

/// What the window remembers between launches, in `desktop.ini` in the user's config folder.
struct Preferences {
  /// A value that is missing or makes no sense takes its default.
  static Preferences load();
  void save() const;
  /// Puts it where the plugin reads it too.
  void share_cache_limit() const;
  std::int64_t cache_bytes() const { return std::int64_t{cache_gigabytes} * 1'000'000'000; }

  bool dark = true;
  QString audio_device;  // empty: the system's default
  bool play_on_open = true;
  int threads = 0;            // 0: one for each core
  QString separation_device;  // as DeviceChoice takes it
  int cache_gigabytes = 10;
  std::filesystem::path drag_folder;

  QString model;  // empty: the best that is installed
  bool model_offer_declined = false;
  QMap<QString, double> song_seconds;  // by model, as measured on this machine

  std::filesystem::path export_folder;
  ExportOptions export_options;
  QStringList recent;           // newest first
  std::int64_t open_entry = 0;  // of a set list, while one is open, so that a crash does not lose the place
  QByteArray geometry;
  QMap<QString, int> lane_heights;  // in pixels, by stem
};

constexpr int kMaxCacheGigabytes = 2000;
constexpr int kMaxWindowThreads = 256;

}  // namespace unbraid
