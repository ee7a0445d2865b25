#include "dsp/signal/stem_layout.h"

#include <algorithm>
#include <numeric>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// In the order of Role.
constexpr std::array<std::string_view, kRoles.size()> kRoleNames{"drums", "bass", "other", "vocals"};

// In lower case, with hyphens between words.
constexpr std::array<std::string_view, 15> kDrumNames{"drums", "drum",  "percussion", "kick",   "snare",
                                                      "toms",  "tom",   "hh",         "hihat",  "hi-hat",
                                                      "ride",  "crash", "cymbals",    "congas", "tambourine"};
constexpr std::array<std::string_view, 2> kBassNames{"bass", "double-bass"};
constexpr std::array<std::string_view, 9> kVocalNames{"vocals",     "vocal",         "voice",
                                                      "speech",     "lead-vocal",    "lead-vocals",
                                                      "back-vocal", "backing-vocal", "backing-vocals"};

std::vector<Stem> stems_named(const std::vector<std::string>& ids) {
  std::vector<Stem> stems;
  stems.reserve(ids.size());
  for (const std::string& id : ids) stems.push_back({.id = id, .role = role_named(id)});
  return stems;
}

}  // namespace

std::string_view name_of(Role role) {
  return kRoleNames[static_cast<std::size_t>(role)];
}

Role role_named(std::string_view id) {
  std::string name = lower_case(id);
  std::ranges::replace_if(name, [](char letter) { return letter == '_' || letter == ' '; }, '-');
  if (std::ranges::count(kDrumNames, name) > 0) return Role::drums;
  if (std::ranges::count(kBassNames, name) > 0) return Role::bass;
  return std::ranges::count(kVocalNames, name) > 0 ? Role::vocals : Role::other;
}

bool is_catch_all(std::string_view id) {
  return is_same_stem(id, name_of(Role::other));
}

bool is_same_stem(std::string_view a, std::string_view b) {
  return a.size() == b.size() && lower_case(a) == lower_case(b);
}

StemLayout::StemLayout(const std::vector<Stem>& stems) {
  for (const Stem& stem : stems) {
    if (stem.parent.empty()) add_with_children(stem, stems);
  }
}

StemLayout::StemLayout(const std::vector<std::string>& ids) : StemLayout(stems_named(ids)) {}

void StemLayout::add_with_children(const Stem& stem, const std::vector<Stem>& all) {
  const auto place = static_cast<int>(stems_.size());
  stems_.push_back(stem);
  for (const Stem* later = &stem + 1; later != all.data() + all.size(); ++later) {
    if (!later->parent.empty() && later->parent == stem.id) add_with_children(*later, all);
  }
  if (std::ssize(stems_) == place + 1) leaves_.push_back(place);
}

std::vector<std::string> StemLayout::ids() const {
  std::vector<std::string> ids;
  ids.reserve(stems_.size());
  for (const Stem& stem : stems_) ids.push_back(stem.id);
  return ids;
}

const Stem* StemLayout::find(std::string_view id) const {
  const auto found =
      std::ranges::find_if(stems_, [id](const Stem& stem) { return is_same_stem(stem.id, id); });
  return found == stems_.end() ? nullptr : &*found;
}

const Stem& StemLayout::at(std::string_view id) const {
  if (const Stem* const stem = find(id)) return *stem;
  throw Error(concat("there is no stem called '", printable(id), "'; the stems are ", join(ids(), ", ")),
              Error::Kind::usage);
}

std::vector<const Stem*> StemLayout::path_to(std::string_view id) const {
  std::vector<const Stem*> path;
  for (const Stem* stem = find(id); stem != nullptr;
       stem = stem->parent.empty() ? nullptr : find(stem->parent))
    path.insert(path.begin(), stem);
  return path;
}

bool StemLayout::is_parent(std::string_view id) const {
  return !id.empty() &&
         std::ranges::any_of(stems_, [id](const Stem& stem) { return is_same_stem(stem.parent, id); });
}

std::vector<std::string> StemLayout::leaf_ids() const {
  std::vector<std::string> ids;
  ids.reserve(leaves_.size());
  for (const int place : leaves_) ids.push_back(stems_[place].id);
  return ids;
}

Leaves StemLayout::all_leaves() const {
  Leaves leaves(leaves_.size());
  std::iota(leaves.begin(), leaves.end(), 0);
  return leaves;
}

Leaves StemLayout::leaves_under(std::string_view id) const {
  const Stem* const head = find(id);
  Leaves leaves = all_leaves();
  std::erase_if(leaves, [&](int index) { return std::ranges::count(path_to(leaf(index).id), head) == 0; });
  return leaves;
}

std::vector<Leaves> StemLayout::leaves_of_each() const {
  std::vector<Leaves> groups;
  groups.reserve(stems_.size());
  for (const Stem& stem : stems_) groups.push_back(leaves_under(stem.id));
  return groups;
}

Leaves StemLayout::leaves_with(Role role) const {
  Leaves leaves = all_leaves();
  std::erase_if(leaves, [&](int index) { return leaf(index).role != role; });
  return leaves;
}

bool StemLayout::is_all(std::string_view id, Role role) const {
  const Leaves leaves = leaves_under(id);
  return !leaves.empty() && std::ranges::all_of(leaves, [&](int index) { return leaf(index).role == role; });
}

std::vector<std::string> StemLayout::heads_of(Role role) const {
  std::vector<std::string> heads;
  for (const Stem& stem : stems_) {
    if (is_all(stem.id, role) && (stem.parent.empty() || !is_all(stem.parent, role)))
      heads.push_back(stem.id);
  }
  return heads;
}

bool StemLayout::overlap(std::string_view a, std::string_view b) const {
  return std::ranges::count(path_to(a), find(b)) > 0 || std::ranges::count(path_to(b), find(a)) > 0;
}

void StemLayout::validate() const {
  if (leaf_count() > kMaxStems)
    throw Error(concat("it would give ", leaf_count(), " stems, and the limit is ", kMaxStems));
  for (const Stem& stem : stems_) {
    if (!is_plain_name(stem.id))
      throw Error(concat("the stem \"", printable(stem.id), "\" cannot be the name of a file"));
    if (find(stem.id) != &stem) throw Error(concat("two stems have the same name, ", stem.id));
  }
}

}  // namespace unbraid
