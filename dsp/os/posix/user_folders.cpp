#include "dsp/os/user_folders.h"

#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "dsp/os/usual_folders.h"

namespace unbraid {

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

UsualFolders usual_folders() {
  const std::filesystem::path home = home_folder();
#ifdef __APPLE__
  const std::filesystem::path support = home / "Library/Application Support/Unbraid";
  return {.cache = home / "Library/Caches/Unbraid", .data = support, .config = support};
#else
  return {.cache = home / ".cache/unbraid",
          .data = home / ".local/share/unbraid",
          .config = home / ".config/unbraid"};
#endif
}

}  // namespace unbraid
