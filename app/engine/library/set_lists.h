#pragma once

#include "app/engine/library/songs.h"
#include "dsp/mix/arrangement.h"

namespace unbraid {

using SetId = std::int64_t;
using EntryId = std::int64_t;

constexpr int kMaxSetEntries = 500;

struct SetList {
  SetId id = 0;
  std::string name;
  bool waits = false;  // for Play before each song, and does not run on

  bool operator==(const SetList&) const = default;
};

/// How a set has one of its songs. Where a value is absent, the song's own holds.
struct Performance {
  std::optional<double> semitones;
  std::optional<double> speed;
  std::optional<Strips> strips;

  Arrangement applied_to(Arrangement song) const;

  bool operator==(const Performance&) const = default;
};

/// One place in a set list. A song may have several.
struct SetEntry {
  EntryId id = 0;
  SetId set = 0;
  SongId song = 0;
  std::string note;  // such as who sings it
  Performance performance;
  /// As last measured, which was on what `measured` is a hash of. Silence has none.
  std::optional<double> lufs;
  std::string measured;

  bool operator==(const SetEntry&) const = default;
};

/// The library's set lists. Any thread may call it. A change to what has been removed meanwhile does nothing.
class SetLists {
 public:
  explicit SetLists(LibraryFile& file) : file_(file) {}

  /// By name.
  std::vector<SetList> all() const;
  /// The one that was created or chosen last.
  std::optional<SetId> last_chosen() const;
  std::vector<SetEntry> entries(SetId set) const;
  std::optional<SetEntry> entry(EntryId entry) const;

  SetId create(const std::string& name);
  /// With all of its entries.
  SetId duplicate(SetId set, const std::string& name);
  void change(const SetList& set);
  void choose(SetId set);
  void remove(SetId set);

  // Both of these put entries in front of `before`, or with none at the end.

  /// Throws, and adds nothing, if the set would have more than kMaxSetEntries.
  std::vector<EntryId> insert(SetId set, std::span<const SongId> songs, std::optional<EntryId> before = {});
  /// They keep their order among themselves.
  void move(SetId set, std::span<const EntryId> entries, std::optional<EntryId> before);

  void remove_entries(std::span<const EntryId> entries);
  void set_note(EntryId entry, const std::string& note);
  void set_performance(EntryId entry, const Performance& performance);
  void note_loudness(EntryId entry, const std::string& measured, std::optional<double> lufs);

 private:
  std::vector<SetEntry> entries_where(std::string_view column, std::int64_t value) const;

  LibraryFile& file_;
};

}  // namespace unbraid
