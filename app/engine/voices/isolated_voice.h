#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "app/engine/song/song.h"
#include "app/engine/voices/hearing.h"
#include "dsp/mix/excerpt.h"
#include "model/separation/settings.h"
#include "model/store/model.h"

namespace unbraid::voices {

/// How to get the voice out of a file.
struct Isolation {
  std::optional<Model> model;  // none: the voice is already alone
  SeparationSettings settings;
  Excerpt excerpt;
};

/// The voice in a file, in scratch files, at the file's rate.
class IsolatedVoice {
 public:
  /// Decodes and separates at once. The listener's progress follows the separation. Failures name the file.
  IsolatedVoice(const std::filesystem::path& file, const Isolation& isolation, const Listener& listener);

  /// It covers range() of the file.
  Vocal vocal() const { return {*stems_, stem_count_, sung_}; }
  FrameRange range() const { return range_; }
  const Song& song() const { return song_; }

 private:
  void separate(const Model& model, const SeparationSettings& settings, const Listener& listener);

  Song song_;
  FrameRange range_;
  std::unique_ptr<AudioSource> stems_;
  int stem_count_ = 1;
  Leaves sung_{0};
};

}  // namespace unbraid::voices
