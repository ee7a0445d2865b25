#pragma once

#include <filesystem>

// What each system supplies for user_folders.h.

namespace unbraid {

struct UsualFolders {
  std::filesystem::path cache;
  std::filesystem::path data;
  std::filesystem::path config;
};

/// Where the product's folders are unless the user has moved them.
UsualFolders usual_folders();

}  // namespace unbraid
