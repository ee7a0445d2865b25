#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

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
};

bool is_offline(const FetchOptions& options);

/// Downloads, verifies and installs each of a model's networks that is not installed. A download that was cut
/// off resumes, and a second process waits for the first.
void fetch_model(const ModelStore& store, std::string_view name, const FetchOptions& options = {});

struct AddedModel {
  std::string name;
  std::string notice;  // for the user, if anything had to be assumed
};

/// Checks and installs a `.ckpt`, `.safetensors` or `.mlmodelc`, with the YAML `config` if there is one,
/// or a recipe's `.json`.
/// With no `name`, it takes the catalogue's for a published file, and otherwise the file's own.
AddedModel add_model(const ModelStore& store, const std::filesystem::path& file,
                     const std::filesystem::path& config = {}, std::string_view name = {});

struct ModelRequest {
  /// A name or a path. Empty: the default model, or `builtin` if that cannot be had.
  std::string name;
  /// The YAML that comes with a checkpoint.
  std::filesystem::path config;
  Precision precision = kDefaultPrecision;
  /// Models to average with it, and stems to split further. These too are names or paths.
  std::vector<std::string> ensemble;
  std::vector<Split> splits;
};

struct ObtainedModel {
  Model model;
  std::string notice;      // one line for the user, or empty
  bool fell_back = false;  // to `builtin`; the notice says why, and how to get the better model
};

/// Loads what a user asked for, fetching it first if need be. A model asked for by name never falls back.
ObtainedModel obtain_model(const ModelStore& store, const ModelRequest& request,
                           const FetchOptions& options = {});

/// What obtain_model() would download.
std::vector<CatalogueEntry> missing_networks(const ModelStore& store, const ModelRequest& request);

/// What obtain_model() would give, with no download and none of the installed weights, so it cannot run.
Model plan_request(const ModelStore& store, const ModelRequest& request);

/// The recipe that a request amounts to. Throws if it names a file, which a saved recipe could not find
/// again.
Recipe recipe_of(const ModelStore& store, const ModelRequest& request);

/// The same as obtain_model() for a voice encoder: `builtin` if `name` is empty, one of the catalogue, or a
/// file.
VoiceEncoder obtain_encoder(const ModelStore& store, const std::string& name,
                            const FetchOptions& options = {});

}  // namespace unbraid
