#include "app/engine/export/portable_names.h"

#include <algorithm>
#include <array>

#include "app/engine/export/name_template.h"
#include "app/engine/export/unicode.h"
#include "dsp/base/text.h"
#include "dsp/os/housekeeping.h"

namespace unbraid {
namespace {

/// `base` is in lower case, and has no extension.
bool is_windows_device(std::string_view base) {
  constexpr std::array<std::string_view, 6> kDevices{"aux", "con", "conin$", "conout$", "nul", "prn"};
  if (std::ranges::find(kDevices, base) != kDevices.end()) return true;
  if (!base.starts_with("com") && !base.starts_with("lpt")) return false;
  const std::string_view port = base.substr(3);
  return (port.size() == 1 && port[0] >= '0' && port[0] <= '9') || port == "¹" || port == "²" || port == "³";
}

}  // namespace

std::string portable_name(std::string_view name) {
  constexpr std::string_view kForbidden = "\\/:*?\"<>|";
  std::string portable = valid_utf8(name, '_');
  for (char& byte : portable) {
    if (static_cast<unsigned char>(byte) < 0x20 || kForbidden.find(byte) != std::string_view::npos)
      byte = '_';
  }
  portable.erase(portable.find_last_not_of(". ") + 1);
  std::string base = lower_case(portable.substr(0, portable.find('.')));
  base.erase(base.find_last_not_of(' ') + 1);
  // With no room for another byte, it takes the place of the first.
  if (is_windows_device(base) && portable.size() >= kMaxNameBytes) {
    portable.front() = '_';
  } else if (is_windows_device(base)) {
    portable.insert(base.size(), "_");
  }
  return portable.empty() ? "_" : portable;
}

std::filesystem::path PortablePaths::resolve(std::filesystem::path folder,
                                             const std::filesystem::path& relative) {
  for (const std::filesystem::path& part : relative) {
    if (part.empty()) continue;
    const auto [entry, is_new] = folders_.try_emplace(folder);
    Spellings& spellings = entry->second;
    if (is_new) {
      std::vector<std::filesystem::path> present = entries_of(folder);
      std::ranges::sort(present);
      for (const std::filesystem::path& path : present) {
        spellings.emplace(case_folded(path.filename().string()), path.filename().string());
      }
    }
    const std::string name = portable_name(part.string());
    folder /= spellings.emplace(case_folded(name), name).first->second;
  }
  return folder;
}

}  // namespace unbraid
