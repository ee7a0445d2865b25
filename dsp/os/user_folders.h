#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace unbraid {

/// An environment variable. An empty one counts as unset.
std::optional<std::string> environment(const char* name);

std::filesystem::path home_folder();

// The product's folders, where each system expects them. On every system the XDG variables can move them.
// They may not exist yet.

/// What can be fetched or computed again.
std::filesystem::path cache_folder();
/// What the user would lose.
std::filesystem::path data_folder();
std::filesystem::path config_folder();

}  // namespace unbraid
