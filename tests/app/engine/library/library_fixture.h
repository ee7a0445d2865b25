#pragma once

#include <gmock/gmock.h>

#include "app/engine/library/intake.h"
#include "tests/support/audio_files.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/signals.h"

namespace unbraid::test {

class WithLibrary : public testing::Test {
 protected:
  /// A song with no file.
  static SongFacts made_up(const std::string& title, const std::string& artist = {}) {
    return {.file = "/nowhere/" + title + ".wav", .fingerprint = title, .title = title, .artist = artist};
  }

  SongId add(const SongFacts& facts) { return library.songs.add(std::vector{facts}).front(); }
  SongId add_file(const std::filesystem::path& file) {
    return add_to_library(library, std::vector{file}).songs.at(0);
  }
  Acquaintance meet(const std::filesystem::path& file) { return meet_song(library, open_song(file), {}); }

  std::filesystem::path write_song(const std::string& name, unsigned seed, const Tags& tags = {}) {
    return write_audio(folder / name, noise(2, 30000, seed), 44100, kFloatWav, tags);
  }

  std::vector<std::string> titles(const SongQuery& query = {}) {
    std::vector<std::string> found;
    for (const SongId song : library.songs.find(query)) found.push_back(library.songs.get(song)->title);
    return found;
  }

  TemporaryFolder folder;
  std::filesystem::path database = folder / "data/library.sqlite";
  Library library{database, [](const Cover& cover) { return "small " + cover.mime_type; }};
  StemCache cache{folder / "cache"};
};

}  // namespace unbraid::test
