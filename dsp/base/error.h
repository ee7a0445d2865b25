#pragma once

#include <filesystem>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <system_error>

namespace unbraid {

/// The one type that the libraries throw. Its message is one line that a user can act on.
class Error : public std::runtime_error {
 public:
  enum class Kind { failed, usage, cancelled, disk_full };

  explicit Error(const std::string& message, Kind kind = Kind::failed)
      : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

/// "<file>: <cause>".
Error file_error(const std::filesystem::path& file, std::string_view cause,
                 Error::Kind kind = Error::Kind::failed);

/// "<file>: cannot <action>: <the system's reason>". A full disk or quota gets its own kind.
Error file_error(const std::filesystem::path& file, std::string_view action, std::error_code code);

/// Throws an Error of the kind `cancelled` once a stop has been requested.
void throw_if_stopped(const std::stop_token& stop);

/// Runs `work`, which knows nothing of files, and puts the name of `file` in front of its failure.
template <class Work>
auto naming_file(const std::filesystem::path& file, Work&& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failed) throw;
    throw file_error(file, error.what());
  }
}

}  // namespace unbraid
