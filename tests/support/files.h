#pragma once

#include <filesystem>
#include <optional>
#include <string>

// Linking this file isolates a test program: it is offline, and its XDG folders are temporary.

namespace unbraid::test {

/// A path in the checkout.
std::filesystem::path source_path(const std::filesystem::path& relative);
/// A path under tests/fixtures.
std::filesystem::path fixture(const std::filesystem::path& relative);
/// A program that the build made.
std::filesystem::path program(const std::string& name);
/// A path under the reference data: UNBRAID_SHARED, or ../shared. It may not exist.
std::filesystem::path shared_path(const std::filesystem::path& relative);
/// A path under UNBRAID_CASES, the oracle's cases. It may not exist.
std::filesystem::path case_path(const std::filesystem::path& relative);

#define SKIP_WITHOUT(path) \
  if (!std::filesystem::exists(path)) GTEST_SKIP() << "needs " << (path)

#ifdef _WIN32
#define SKIP_ON_WINDOWS(reason) GTEST_SKIP() << (reason)
#else
#define SKIP_ON_WINDOWS(reason) static_cast<void>(0)
#endif

/// An empty folder, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

/// Sets or unsets an environment variable while it lives.
class ScopedVariable {
 public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ~ScopedVariable();
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;

 private:
  std::string name_;
  std::optional<std::string> saved_;
};

/// The bytes of a file.
std::string contents_of(const std::filesystem::path& file);

}  // namespace unbraid::test
