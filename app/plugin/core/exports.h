#pragma once

#include <filesystem>
#include <stop_token>
#include <string>

#include "app/plugin/core/take.h"

namespace unbraid::plugin {

/// What an export covers: all of the takes, but nothing before zero, which a BWF timestamp cannot name.
/// Throws if that is nothing.
FrameRange export_range(const Takes& takes);

/// The captured audio over `export_range`.
ClipSource captured_mix(const Takes& takes);

/// One of the final stems over `export_range`. A read waits for it.
class ExportedStem final : public AudioSource {
 public:
  ExportedStem(Takes takes, int stem, std::stop_token stop);

  AudioShape shape() const override;

 private:
  void read_inside(Frame start, AudioView out) override;

  Takes takes_;
  FrameRange range_;
  int stem_;
  std::stop_token stop_;
  AudioBuffer stems_;
};

/// Where a file that is dragged out or opened in the app is kept. A song may come to refer to it, so it is
/// the user's data, and other audio or another model never gives the same path.
std::filesystem::path handed_out_path(const Takes& takes, std::string_view name);
bool is_handed_out(const std::filesystem::path& file);

}  // namespace unbraid::plugin
