#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace unbraid {

/// The most stems that carry audio in one model.
constexpr int kMaxStems = 32;
/// The most that a network may have, of which a recipe then takes some.
constexpr int kMaxNetworkStems = 64;

/// What the product does with a stem: its bus in the plugin, its stream in an NI Stems file, whether it is
/// transposed, and whether it is sung. Guitar and piano are `other`.
enum class Role { drums, bass, other, vocals };

inline constexpr std::array<Role, 4> kRoles{Role::drums, Role::bass, Role::other, Role::vocals};

std::string_view name_of(Role role);

/// The role of a stem of which only the name is known, whatever its case. `other` if it is no usual name.
Role role_named(std::string_view id);

/// Whether a network gives this name to all that its other stems leave.
bool is_catch_all(std::string_view id);

/// Ids keep their model's spelling, but case does not tell two apart.
bool is_same_stem(std::string_view a, std::string_view b);

struct Stem {
  std::string id;  // names it in files and projects
  Role role = Role::other;
  std::string parent;  // empty at the top

  bool operator==(const Stem&) const = default;
};

/// Leaves, by their places in a source of stems.
using Leaves = std::vector<int>;

/// A model's stems, as a tree. Only the leaves carry audio, and a parent is the sum of its leaves.
class StemLayout {
 public:
  StemLayout() = default;
  /// A parent comes before its children.
  explicit StemLayout(const std::vector<Stem>& stems);
  /// Leaves alone, with the roles that their names suggest.
  StemLayout(const std::vector<std::string>& ids);

  /// Each parent is followed by all that lies under it.
  const std::vector<Stem>& stems() const { return stems_; }
  std::vector<std::string> ids() const;
  /// Null if there is none.
  const Stem* find(std::string_view id) const;
  /// Throws an Error of the kind `usage`, which lists the stems, if there is none.
  const Stem& at(std::string_view id) const;
  /// The stem and its parents, from the top down. Empty if there is no such stem.
  std::vector<const Stem*> path_to(std::string_view id) const;
  bool is_parent(std::string_view id) const;

  int leaf_count() const { return static_cast<int>(leaves_.size()); }
  const Stem& leaf(int index) const { return stems_[leaves_[index]]; }
  std::vector<std::string> leaf_ids() const;
  Leaves all_leaves() const;
  /// A leaf lies under itself. Empty if there is no such stem.
  Leaves leaves_under(std::string_view id) const;
  /// The same for each of stems().
  std::vector<Leaves> leaves_of_each() const;
  Leaves leaves_with(Role role) const;
  /// The fewest stems that together are the leaves with that role.
  std::vector<std::string> heads_of(Role role) const;
  /// Whether every leaf under the stem has that role.
  bool is_all(std::string_view id, Role role) const;

  /// Whether one of the two is the other, or lies under it.
  bool overlap(std::string_view a, std::string_view b) const;

  /// Throws if there are too many leaves, or if an id is repeated or could not name a file.
  void validate() const;

  bool operator==(const StemLayout&) const = default;

 private:
  void add_with_children(const Stem& stem, const std::vector<Stem>& all);

  std::vector<Stem> stems_;
  std::vector<int> leaves_;  // places in stems_
};

}  // namespace unbraid
