#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "model/placement/device_check.h"
#include "model/store/model_store.h"
#include "model/store/voice_encoder.h"

namespace unbraid {

struct FetchOptions {
  /// Opens no socket. UNBRAID_OFFLINE=1 in the environment has the same effect.
  bool offline = false;
  /// Called on the fetching thread.
  std::function<void(std::int64_t bytes, std::int64_t total)> on_progress;
  std::stop_token stop;
  /// Called on that thread before each network is fetched.
  std::function<void(const CatalogueEntry& entry)> on_start;
  /// Called on that thread before and after each check. A network is checked once it has been fetched.
  std::function<void(const std::string& model)> on_check;
  std::function<void(const CheckResult& result)> on_checked;
  /// Called on that thread before a network's first use with `fast` tries which arithmetic it can bear.
  std::function<void(const std::string& model)> on_trial;
  /// False: a network is only built, to see that its tensors match its config, and has no result.
  bool check = true;
  int threads = 0;  // for a check; 0: every core that may be used
};

bool is_offline(const FetchOptions& options);

/// Downloads, verifies, checks and installs each of a model's networks that is not installed. A download that
/// was cut off resumes, and a second process waits for the first.
void fetch_model(const ModelStore& store, std::string_view name, const FetchOptions& options = {});

struct AddedModel {
  std::string name;
  std::string notice;  // for the user, if anything had to be assumed
  bool was_there = false;
};

/// Installs a checkpoint, a safetensors file or a Core ML bundle, with the YAML `config` if there is one; or
/// a recipe's `.json`; or a bag of Demucs's, with its networks. With no `name`, it takes the catalogue's for
/// a published file, and otherwise the file's own. A published file is checked as a download is.
AddedModel add_model(const ModelStore& store, const std::filesystem::path& file,
                     const std::filesystem::path& config = {}, std::string_view name = {},
                     const FetchOptions& options = {});

struct ModelRequest {
  /// A name or a path. Empty: the default model, or `builtin` if that cannot be had.
  std::string name;
  /// The YAML that comes with a checkpoint.
  std::filesystem::path config;
  Precision precision = kDefaultPrecision;
  /// Models to average with it, and stems to split further. These too are names or paths.
  std::vector<std::string> ensemble;
  std::vector<Split> splits;
  Placement placement;
};

struct ObtainedModel {
  Model model;
  std::string notice;      // one line for the user, or empty
  bool fell_back = false;  // to `builtin`; the notice says why, and how to get the better model
};

/// Runs the model on a clip whose true stems are known, fetching it first if need be, and keeps the result
/// with it. A recipe's own result follows one for each of its networks, of which those that were kept are
/// reused.
std::vector<CheckResult> check_model(const ModelStore& store, const ModelRequest& request,
                                     const FetchOptions& options = {});

/// Compares each RoFormer of an installed model, or of a file, on the processor and on the request's device,
/// or else on every graphics card. The verdicts decide where it runs when no device is named.
std::vector<DeviceCheck> check_devices(const ModelStore& store, const ModelRequest& request,
                                       const FetchOptions& options = {});

/// For ModelStore::load(). It runs the clip of the check for a network that has had no trial yet.
ArithmeticChooser arithmetic_by_trial(const FetchOptions& options = {});

/// Loads what a user asked for, fetching it first if need be. A model asked for by name never falls back. The
/// notice says if it has failed its check.
ObtainedModel obtain_model(const ModelStore& store, const ModelRequest& request,
                           const FetchOptions& options = {});

/// What obtain_model() would download.
std::vector<CatalogueEntry> missing_networks(const ModelStore& store, const ModelRequest& request);

/// What obtain_model() would give, with no download and none of the installed weights, so it cannot run.
Model plan_request(const ModelStore& store, const ModelRequest& request);

/// The recipe that a request amounts to. Throws if it names a file, which a saved recipe could not find
/// again.
Recipe recipe_of(const ModelStore& store, const ModelRequest& request);

class BeatNetwork;

/// The same as obtain_model() for a beat tracker: one of the catalogue, or a file. Null for `builtin` or no
/// name.
std::shared_ptr<const BeatNetwork> obtain_beat_network(const ModelStore& store, const std::string& name,
                                                       const FetchOptions& options = {});

/// The same as obtain_model() for a voice encoder: `builtin` if `name` is empty, one of the catalogue, or a
/// file.
VoiceEncoder obtain_encoder(const ModelStore& store, const std::string& name,
                            const FetchOptions& options = {});

}  // namespace unbraid
