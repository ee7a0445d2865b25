#include "app/engine/track/cache_limit.h"

#include <nlohmann/json.hpp>

#include "app/engine/track/stem_cache.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

constexpr int kLimitFormatVersion = 1;
constexpr std::int64_t kMaxLimitFileBytes = 1024;

std::filesystem::path limit_file() {
  return config_folder() / "stem-cache.json";
}

}  // namespace

std::int64_t stem_cache_limit() {
  try {
    const auto json = nlohmann::json::parse(read_file(limit_file(), kMaxLimitFileBytes));
    const auto bytes = json.at("max_bytes").get<std::int64_t>();
    return bytes > 0 ? bytes : kDefaultCacheBytes;
  } catch (const std::exception&) {
    return kDefaultCacheBytes;
  }
}

void store_stem_cache_limit(std::int64_t bytes) {
  if (bytes == stem_cache_limit()) return;
  const nlohmann::json json{{"version", kLimitFormatVersion}, {"max_bytes", bytes}};
  write_file_atomically(limit_file(), json.dump() + '\n');
}

}  // namespace unbraid
