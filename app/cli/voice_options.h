#pragma once

#include "app/cli/engine_options.h"
#include "app/engine/voices/isolated_voice.h"

namespace unbraid::cli {

/// What the commands that listen to a voice are told: which encoder, and how to get the voice out of a file.
struct VoiceOptions {
  std::string encoder;
  bool alone = false;
  Excerpt excerpt;
  EngineOptions engine;

  void add_to(Arguments& arguments);
  /// `--start` and `--end`, which are about `subject`.
  void add_excerpt_to(Arguments& arguments, const std::string& subject);
};

/// The threads and the models that those options ask for.
class VoiceTools {
 public:
  /// The options are checked, and `first_input` is probed, before anything is downloaded.
  VoiceTools(const Invocation& call, const VoiceOptions& options, const std::filesystem::path& first_input);

  const voices::Isolation& isolation() const { return isolation_; }
  const voices::Listener& listener() const { return listener_; }

  /// The listener, with a progress bar for `file`.
  voices::Listener watching(const std::filesystem::path& file) const;
  /// With that bar, and any notices about the file.
  voices::IsolatedVoice isolate(const std::filesystem::path& file) const;

 private:
  Output& output_;
  ThreadPool pool_;
  voices::Listener listener_;
  voices::Isolation isolation_;
};

}  // namespace unbraid::cli
