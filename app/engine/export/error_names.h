#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "dsp/base/error.h"

namespace unbraid {

/// `message` with the name of `file` in front, unless it is there already.
inline std::string naming_once(const std::filesystem::path& file, std::string_view message) {
  const bool named = message.starts_with(file_error(file, "").what());
  return named ? std::string(message) : file_error(file, message).what();
}

/// Runs `work`. A failure that names `hidden`, a file that the user knows nothing of, names `shown` instead.
template <class Work>
auto reporting_as(const std::filesystem::path& shown, const std::filesystem::path& hidden, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    const std::string name = file_error(hidden, "").what();
    const std::string_view message = error.what();
    if (!message.starts_with(name)) throw;
    throw file_error(shown, message.substr(name.size()), error.kind());
  }
}

}  // namespace unbraid
