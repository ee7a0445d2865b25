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
};

bool is_offline(const FetchOptions& options);

/// Downloads, verifies and installs a model of the catalogue, unless it is installed. A download that was cut
/// off resumes, and a second process waits for the first.
void fetch_model(const ModelStore& store, std::string_view name, const FetchOptions& options = {});

struct AddedModel {
  std::string name;
  std::string notice;  // for the user, if anything had to be assumed
};

/// Checks and installs a `.ckpt`, `.safetensors` or `.mlmodelc`, with the YAML `config` if there is one.
/// With no `name`, it takes the catalogue's for a published file, and otherwise the file's own.
AddedModel add_model(const ModelStore& store, const std::filesystem::path& file,
                     const std::filesystem::path& config = {}, std::string_view name = {});

struct ModelRequest {
  /// A name or a path. Empty: the default model, or `builtin` if that cannot be had.
  std::string name;
  /// The YAML that comes with a checkpoint.
  std::filesystem::path config;
  Precision precision = kDefaultPrecision;
};

struct ObtainedModel {
  Model model;
  std::string notice;      // one line for the user, or empty
  bool fell_back = false;  // to `builtin`; the notice says why, and how to get the better model
};

/// Loads what a user asked for, fetching it first if need be. A model asked for by name never falls back.
ObtainedModel obtain_model(const ModelStore& store, const ModelRequest& request,
                           const FetchOptions& options = {});

/// The same for a voice encoder: `builtin` if `name` is empty, one of the catalogue, or a file.
VoiceEncoder obtain_encoder(const ModelStore& store, const std::string& name,
                            const FetchOptions& options = {});

}  // namespace unbraid
