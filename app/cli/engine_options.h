#pragma once

#include <filesystem>

#include "app/cli/commands.h"
#include "app/cli/device_option.h"
#include "model/import/obtain.h"
#include "model/separation/settings.h"

namespace unbraid::cli {

/// What every command that separates is told: which model, how to run it, and on how many threads.
struct EngineOptions {
  ModelRequest model;
  std::optional<Precision> precision;
  std::filesystem::path repo;  // a folder of models, in place of the store
  bool offline = false;
  SeparationSettings separation;
  int threads = 0;  // 0: every core that may be used
  DeviceOption device;

  void add_to(Arguments& arguments, const std::string& model_flags = "-n,--name,--model");
  int thread_count() const;
  /// The request, with the names that stand for files in `repo` replaced.
  ModelRequest request() const;
  /// What obtain() would download.
  std::vector<CatalogueEntry> pending_downloads() const;
  /// Loads the model, with a progress bar for a download, and passes on any notice.
  ObtainedModel obtain(const Invocation& call) const;
};

/// --ensemble and --then.
void add_recipe_options(Arguments& arguments, ModelRequest& request);

/// -j, into `threads`.
void add_threads_option(Arguments& arguments, int& threads);

/// Shows a download's licence, its progress and its check. `call` must outlive the result.
FetchOptions fetch_options(const Invocation& call, bool offline, int threads = 0);

/// The store's name for what Demucs calls `name`; most are the same. Throws, naming what to use instead, for
/// one of Demucs's older models.
std::string from_demucs_name(const ModelStore& store, const std::string& name);

}  // namespace unbraid::cli
