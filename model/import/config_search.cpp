#include "model/import/config_search.h"

#include <algorithm>
#include <array>

#include "dsp/io/md5.h"
#include "dsp/os/file.h"
#include "dsp/os/file_status.h"
#include "model/import/yaml.h"
#include "model/weights/json.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// Publishers put "config" at either end of a name, and part its words as they please.
std::string essence_of(std::string_view stem) {
  std::string name = lower_case(stem);
  std::erase_if(name, [](char letter) { return letter == '_' || letter == '-' || letter == ' '; });
  constexpr std::string_view kWord = "config";
  if (name.starts_with(kWord)) name.erase(0, kWord.size());
  if (name.ends_with(kWord)) name.erase(name.size() - kWord.size());
  return name;
}

std::optional<fs::path> named_after(const fs::path& checkpoint, const std::vector<fs::path>& configs) {
  for (const fs::path& config : configs) {
    if (config.stem() == checkpoint.stem()) return config;
  }
  // Checkpoints of one training run share a config, and differ in the score that ends their names.
  const std::string stem = checkpoint.stem().string();
  for (const std::string& wanted : {essence_of(stem), essence_of(stem.substr(0, stem.find("_sdr_")))}) {
    for (const fs::path& config : configs) {
      if (!wanted.empty() && essence_of(config.stem().string()) == wanted) return config;
    }
  }
  return std::nullopt;
}

/// Null if it cannot be read: it is another program's.
nlohmann::json other_programs_table(const fs::path& path) {
  constexpr std::int64_t kMaxBytes = 4 << 20;
  try {
    return reading_json("the table", [&] { return parse_json(read_file(path, kMaxBytes)); });
  } catch (const Error&) {
    return nullptr;
  }
}

/// Null if there is none.
const nlohmann::json& member_of(const nlohmann::json& object, const std::string& key) {
  static const nlohmann::json kNone;
  return object.contains(key) ? object.at(key) : kNone;
}

std::optional<fs::path> file_named(const fs::path& folder, const nlohmann::json& name) {
  if (!name.is_string() || !is_plain_name(name.get<std::string>())) return std::nullopt;
  const fs::path path = folder / name.get<std::string>();
  return file_id(path) ? std::optional(path) : std::nullopt;
}

/// UVR knows a model by the MD5 of its end. It has a table of the published ones, and a file for each other.
std::optional<fs::path> recorded_by_uvr(const fs::path& checkpoint) {
  constexpr std::int64_t kHashedBytes = 10'240'000;
  const fs::path data = checkpoint.parent_path() / "model_data";
  if (!file_id(data / "mdx_c_configs")) return std::nullopt;
  const File file = File::open_to_read(checkpoint);
  std::string end(std::min(file.size(), kHashedBytes), '\0');
  file.read(file.size() - std::ssize(end), std::as_writable_bytes(std::span(end)));
  const std::string key = md5_of(end);
  nlohmann::json record = other_programs_table(data / (key + ".json"));
  if (record.is_null()) record = member_of(other_programs_table(data / "model_data.json"), key);
  return file_named(data / "mdx_c_configs", member_of(record, "config_yaml"));
}

/// Its list of downloads has groups of titles, and each title pairs a checkpoint with a config.
std::optional<fs::path> recorded_by_audio_separator(const fs::path& checkpoint) {
  const fs::path folder = checkpoint.parent_path();
  for (const nlohmann::json& group : other_programs_table(folder / "download_checks.json")) {
    for (const nlohmann::json& files : group) {
      if (auto config = file_named(folder, member_of(files, checkpoint.filename().string()))) return config;
    }
  }
  return std::nullopt;
}

bool is_model_config(const fs::path& path) {
  try {
    return !Yaml::from_file(path).keys("model").empty();
  } catch (const Error&) {
    return false;  // nobody said that it belongs to the checkpoint
  }
}

}  // namespace

bool is_named_as_weights(const fs::path& path) {
  constexpr auto kExtensions =
      std::to_array<std::string_view>({".ckpt", ".th", ".pth", ".pt", ".safetensors", ".onnx"});
  return std::ranges::count(kExtensions, lower_case(path.extension().string())) > 0;
}

bool is_named_as_yaml(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".yaml" || extension == ".yml";
}

std::optional<fs::path> find_config(const fs::path& checkpoint) {
  const fs::path folder = checkpoint.parent_path();
  std::vector<fs::path> configs;
  bool alone = true;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder.empty() ? "." : folder, ignored)) {
    const fs::path name = entry.path().filename();
    if (name.string().starts_with('.')) continue;
    if (is_named_as_yaml(name)) configs.push_back(folder / name);
    if (is_named_as_weights(name) && name != checkpoint.filename()) alone = false;
  }
  std::ranges::sort(configs);
  if (auto config = named_after(checkpoint, configs)) return config;
  if (auto config = recorded_by_uvr(checkpoint)) return config;
  if (auto config = recorded_by_audio_separator(checkpoint)) return config;
  if (alone && configs.size() == 1 && is_model_config(configs.front())) return configs.front();
  return std::nullopt;
}

}  // namespace unbraid
