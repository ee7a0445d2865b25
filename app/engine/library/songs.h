#pragma once

#include <span>
#include <vector>

#include "app/engine/library/library_file.h"
#include "app/engine/library/song_facts.h"
#include "app/engine/track/stem_cache.h"
#include "dsp/music/analysis.h"

namespace unbraid {

/// It stays the same when the file is moved, retagged or decoded otherwise, and is never used again.
using SongId = std::int64_t;

/// A search heeds no more words than this.
constexpr int kMaxSearchWords = 16;

/// The stems of a song that were whole in the cache when last seen.
struct KeptStems {
  std::string model;              // empty if there are none
  std::vector<std::string> keys;  // of the cache's entries

  bool are_in(const StemCache& cache) const;

  bool operator==(const KeptStems&) const = default;
};

struct LibrarySong {
  SongId id = 0;
  std::filesystem::path file;
  std::optional<int> audio_track;
  std::string revision;
  std::string audio_hash;  // empty until it has been decoded
  bool missing = false;
  bool surveyed = false;
  std::string problem;  // why it cannot be decoded

  std::string title;
  std::string artist;
  std::string album;
  std::string cover;  // for Songs::thumbnail; empty if there is none
  double seconds = 0;
  // The user's correction; failing that the tag, and then what was heard.
  std::optional<double> bpm;
  std::optional<Key> key;
  std::optional<double> lufs;

  std::string own_model;  // empty if it goes with the user's usual one
  KeptStems stems;

  const std::string& model(const std::string& usual) const { return own_model.empty() ? usual : own_model; }
  bool has_stems(const std::string& usual_model) const { return stems.model == model(usual_model); }
};

struct SongQuery {
  enum class Order { title, artist, tempo, key, length, stems };

  /// Each must occur in the title, the artist, the album or the file's name, whatever its case and accents.
  std::string words;
  Order order = Order::artist;
  bool descending = false;  // what is unknown comes last either way
  std::string usual_model;
};

/// The library's songs. It only ever reads their files. Any thread may call it; each failure is an Error.
class Songs {
 public:
  explicit Songs(LibraryFile& file) : file_(file) {}

  /// Returns an id for each. A known path is the same song, and so is a file with the bytes of one that has
  /// gone.
  std::vector<SongId> add(std::span<const SongFacts> files);
  /// The same for a file that has been decoded. If its samples are those of a song whose file has gone, it is
  /// that song, whatever its name and tags.
  SongId recognise(const SongFacts& facts, const std::string& audio_hash);
  /// With their memories, and their entries in set lists.
  void remove(std::span<const SongId> songs);

  /// In no order, and so much sooner than `find` gives them.
  std::vector<SongId> all() const;
  std::vector<SongId> find(const SongQuery& query) const;
  std::int64_t count() const;
  std::optional<LibrarySong> get(SongId song) const;
  /// `file` is as library_path gives it.
  std::optional<LibrarySong> at_path(const std::filesystem::path& file, std::optional<int> audio_track) const;
  std::string thumbnail(const std::string& cover) const;

  /// A song that has not been listened to since its file last changed: one of a set list, or else the newest.
  std::optional<SongId> next_to_survey(std::optional<SongId> except = {}) const;
  std::int64_t count_to_survey() const;
  void note_survey(SongId song, const Analysis& analysis);
  /// It also counts as its survey.
  void note_problem(SongId song, const std::string& problem);
  void note_missing(std::span<const SongId> songs);
  void note_stems(SongId song, const KeptStems& stems);

 private:
  LibraryFile& file_;
};

}  // namespace unbraid
