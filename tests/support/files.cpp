#include "tests/support/files.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <limits>
#include <random>

#include "dsp/base/text.h"
#include "dsp/os/file.h"
#include "dsp/os/user_folders.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

void set_variable(const std::string& name, const std::optional<std::string>& value) {
#ifdef _WIN32
  _wputenv_s(fs::path(name).c_str(), fs::path(value.value_or("")).c_str());
#else
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
#endif
}

class Isolation : public testing::Environment {
  void SetUp() override {
    home_.emplace();
    set_variable("UNBRAID_OFFLINE", "1");
    for (const char* name : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
      set_variable(name, (*home_ / name).string());
    }
  }
  void TearDown() override { home_.reset(); }

  std::optional<TemporaryFolder> home_;
};

[[maybe_unused]] const auto* const kIsolation = testing::AddGlobalTestEnvironment(new Isolation);

}  // namespace

fs::path source_path(const fs::path& relative) {
  return UNBRAID_SOURCE_DIR / relative;
}

fs::path fixture(const fs::path& relative) {
  return source_path("tests/fixtures") / relative;
}

fs::path program(const std::string& name) {
  return fs::path(UNBRAID_PROGRAM_DIR) / (name + UNBRAID_PROGRAM_SUFFIX);
}

fs::path shared_path(const fs::path& relative) {
  return environment("UNBRAID_SHARED").value_or(source_path("../shared").string()) / relative;
}

fs::path case_path(const fs::path& relative) {
  return environment("UNBRAID_CASES").value_or("$UNBRAID_CASES") / relative;
}

TemporaryFolder::TemporaryFolder() {
  do {
    path_ = fs::temp_directory_path() / concat("unbraid-test-", std::random_device()());
  } while (!create_new_folder(path_));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

ScopedVariable::ScopedVariable(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)), saved_(environment(name_.c_str())) {
  set_variable(name_, value);
}

ScopedVariable::~ScopedVariable() {
  set_variable(name_, saved_);
}

std::string contents_of(const fs::path& file) {
  return read_file(file, std::numeric_limits<std::int64_t>::max());
}

}  // namespace unbraid::test
