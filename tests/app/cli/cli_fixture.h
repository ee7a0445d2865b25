#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <string>
#include <vector>

#include "dsp/base/text.h"
#include "tests/support/audio_files.h"
#include "tests/support/process.h"

namespace unbraid::test {

/// Runs the built program in a folder of its own, with a cache of its own.
class CommandLine : public testing::Test {
 protected:
  using Words = std::vector<std::string>;

  /// `options` is cut at spaces, and `more` is not.
  static Words command(const std::string& options, const Words& more = {}) {
    Words words = words_of(options);
    words.insert(words.begin(), program("unbraid"));
    words.insert(words.end(), more.begin(), more.end());
    return words;
  }

  Outcome run(const std::string& options, const Words& more = {}, const std::string& input = {}) const {
    return Process(command(options, more), folder.path(), input).wait();
  }

  Outcome succeed(const std::string& options, const Words& more = {}, const std::string& input = {}) const {
    Outcome outcome = run(options, more, input);
    EXPECT_EQ(outcome.exit_code, 0) << options << ": " << outcome.err;
    return outcome;
  }

  std::filesystem::path song(const std::filesystem::path& name, unsigned seed = 1,
                             Frame frames = 4410) const {
    return write_audio(folder / name, glide(2, frames, 44100, seed));
  }

  /// `track` is within the folder.
  std::vector<std::filesystem::path> stems_in(const std::filesystem::path& track) const {
    return {folder / track / "drums.wav", folder / track / "bass.wav", folder / track / "other.wav",
            folder / track / "vocals.wav"};
  }

  const TemporaryFolder folder;
  const TemporaryFolder cache;
  const ScopedVariable own_cache{"XDG_CACHE_HOME", cache.path()};
  const std::string tiny_model = fixture("networks/plain/model.ckpt");
  const std::string tiny_config = fixture("networks/plain/config.yaml");
};

}  // namespace unbraid::test
