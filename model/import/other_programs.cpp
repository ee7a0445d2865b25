#include "model/import/other_programs.h"

#include <algorithm>
#include <set>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "dsp/os/user_folders.h"
#include "model/import/config_search.h"
#include "model/import/demucs_bag.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxFolderDepth = 6;
constexpr int kMaxFolderEntries = 100'000;

fs::path folder_from(const char* variable, const fs::path& otherwise) {
  const std::optional<std::string> value = environment(variable);
  return value ? fs::path(*value) : otherwise;
}

/// Networks first, and then the bags that name them.
std::vector<fs::path> models_under(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code code;
  int entries = 0;
  fs::recursive_directory_iterator next(folder, fs::directory_options::skip_permission_denied, code);
  for (; !code && next != fs::end(next); next.increment(code)) {
    if (++entries > kMaxFolderEntries)
      throw file_error(folder,
                       concat("holds more than ", kMaxFolderEntries, " files; name a folder inside it"));
    const bool hidden = next->path().filename().string().starts_with('.');
    if (hidden || next.depth() >= kMaxFolderDepth) next.disable_recursion_pending();
    if (!hidden && (is_named_as_weights(next->path()) || is_demucs_bag(next->path())))
      files.push_back(next->path());
  }
  if (code) throw file_error(folder, "read the folder", code);
  std::ranges::sort(files, {}, [](const fs::path& file) { return std::pair(is_named_as_yaml(file), file); });
  return files;
}

FoundModel try_adding(const ModelStore& store, const fs::path& file, const FetchOptions& options) {
  using Outcome = FoundModel::Outcome;
  throw_if_stopped(options.stop);
  try {
    const AddedModel added = add_model(store, file, {}, {}, options);
    return {.file = file,
            .outcome = added.was_there ? Outcome::present : Outcome::added,
            .name = added.name,
            .note = added.notice};
  } catch (const Error& error) {
    if (error.kind() == Error::Kind::cancelled || error.kind() == Error::Kind::disk_full) throw;
    return {.file = file, .outcome = Outcome::skipped, .note = error.what()};
  }
}

}  // namespace

std::vector<fs::path> other_programs_folders() {
  // Python's libraries use these on every system.
  const fs::path cache = folder_from("XDG_CACHE_HOME", home_folder() / ".cache");
  const fs::path hub = folder_from("HF_HUB_CACHE", folder_from("HF_HOME", cache / "huggingface") / "hub");
  std::vector<fs::path> folders{
      folder_from("TORCH_HOME", cache / "torch") / "hub/checkpoints",
      hub / "models--adefossez--HTDemucs",
      hub / "models--adefossez--HTDemucs-6s",
      hub / "models--adefossez--HTDemucs-ft",
      folder_from("AUDIO_SEPARATOR_MODEL_DIR", "/tmp/audio-separator-models"),
      folder_from("LOCALAPPDATA", home_folder()) / "Programs/Ultimate Vocal Remover/models",
      "/Applications/Ultimate Vocal Remover.app/Contents/Resources/models",
      home_folder() / "ultimatevocalremovergui/models"};
  std::erase_if(folders, [](const fs::path& folder) { return !file_id(folder); });
  return folders;
}

std::vector<FoundModel> add_folders(const ModelStore& store, std::span<const fs::path> folders,
                                    const FetchOptions& options,
                                    const std::function<void(const FoundModel&)>& on_file) {
  std::vector<FoundModel> found;
  std::set<std::string> added;
  for (const fs::path& folder : folders) {
    for (const fs::path& file : models_under(folder)) {
      FoundModel model = try_adding(store, file, options);
      // Such as the bag of one network that was just added under the bag's name.
      if (model.outcome == FoundModel::Outcome::present && added.contains(model.name)) continue;
      added.insert(model.name);
      if (on_file) on_file(model);
      found.push_back(std::move(model));
    }
  }
  return found;
}

}  // namespace unbraid
