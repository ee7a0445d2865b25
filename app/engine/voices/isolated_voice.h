#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "app/engine/voices/hearing.h"
#include "dsp/io/decoder.h"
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
  Vocal vocal() const { return {*stems_, stem_count_, stem_}; }
  FrameRange range() const { return range_; }
  const DecodedAudio& decoded() const { return decoded_; }

 private:
  void separate(const Model& model, const SeparationSettings& settings, const Listener& listener);

  DecodedAudio decoded_;
  FrameRange range_;
  std::unique_ptr<AudioSource> stems_;
  int stem_count_ = 1;
  int stem_ = 0;
};

/// Where the vocals stand among `stems`. Throws an Error of the kind `usage` if there are none.
int vocal_stem(std::span<const std::string> stems);

}  // namespace unbraid::voices
