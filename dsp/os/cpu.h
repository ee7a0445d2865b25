#pragma once

#include <filesystem>
#include <optional>

namespace unbraid {

/// How many threads can run at once, given this process's affinity and its container's quota.
int usable_cores();

/// The tightest CPU quota, in cores, of the control groups (version 1 or 2) that hold this process.
/// `root` stands for "/". Only Linux has them.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

/// Lets every ordinary thread go before the calling one.
void lower_thread_priority();

}  // namespace unbraid
