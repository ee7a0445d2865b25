#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// A child inherits no open file and none of LD_LIBRARY_PATH, LD_PRELOAD or Qt's plugin paths, with which a
// plugin's host would make it load the host's own libraries. No shell is involved.

namespace unbraid {

/// One of the product's programs: in a `bin` folder beside or above the running binary or plugin, or where
/// the Windows installer put it, or else on the PATH. `name` has no ".exe".
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Runs a program to its end, and returns whether it succeeded. `on_line` gets each line that it prints, to
/// either stream. A stop request ends the program, and throws.
bool run_child(const std::filesystem::path& program, const std::vector<std::string>& arguments,
               const std::function<void(std::string_view)>& on_line, const std::stop_token& stop = {});

/// Starts a program that may outlive this process.
void launch_child(const std::filesystem::path& program, const std::vector<std::string>& arguments);

}  // namespace unbraid
