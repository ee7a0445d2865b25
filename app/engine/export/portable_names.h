#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace unbraid {

/// One name, made valid on exFAT and Windows: it has none of `\ : * ? " < > |`, does not end in a dot or a
/// space, and is not a device's, such as AUX.
std::string portable_name(std::string_view name);

/// Makes paths portable, and spells each name as the first that differs from it only in case, whether that is
/// on the disk or was asked for earlier. Names that would be one on a USB stick are then one here, and the
/// second song gets a number.
class PortablePaths {
 public:
  /// `folder` is the user's own choice, and stays as it is.
  std::filesystem::path resolve(std::filesystem::path folder, const std::filesystem::path& relative);

 private:
  using Spellings = std::map<std::string, std::string>;  // by the folded name

  std::map<std::filesystem::path, Spellings> folders_;
};

}  // namespace unbraid
