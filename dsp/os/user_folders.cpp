#include "dsp/os/user_folders.h"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace unbraid {
namespace {

/// The XDG specification has relative paths ignored.
std::filesystem::path xdg_folder(const char* variable, const char* under_home) {
  const std::filesystem::path chosen = environment(variable).value_or("");
  return (chosen.is_absolute() ? chosen : home_folder() / under_home) / "unbraid";
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::filesystem::path home_folder() {
  if (const auto home = environment("HOME")) return *home;
  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwuid_r(getuid(), &entry, strings.data(), strings.size(), &found);
  return found != nullptr ? found->pw_dir : "/";
}

std::filesystem::path cache_folder() {
  return xdg_folder("XDG_CACHE_HOME", ".cache");
}
std::filesystem::path data_folder() {
  return xdg_folder("XDG_DATA_HOME", ".local/share");
}
std::filesystem::path config_folder() {
  return xdg_folder("XDG_CONFIG_HOME", ".config");
}

}  // namespace unbraid
