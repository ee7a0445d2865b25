#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "dsp/base/thread_pool.h"
#include "model/store/model.h"

// What the instances in one process share. Each thing lives for as long as an instance holds it, so nothing
// is left running when the host unloads the plugin.

namespace unbraid::plugin {

/// A model that is loaded when it is first needed.
class LazyModel {
 public:
  /// `stored_revision` says which weights `load` would give now.
  LazyModel(std::string name, std::function<Model()> load, std::function<std::string()> stored_revision = {})
      : name_(std::move(name)), load_(std::move(load)), stored_revision_(std::move(stored_revision)) {}

  const std::string& name() const { return name_; }

  /// Any thread but an audio callback. If loading throws, the next call tries again.
  const Model& get();

  /// That of the weights which get() gives. It does not wait for a load.
  std::string revision() const;
  /// Whether the model has been replaced since it was loaded.
  bool is_stale() const { return revision() != stored_revision(); }

 private:
  std::string stored_revision() const { return stored_revision_ ? stored_revision_() : std::string(); }

  std::string name_;
  std::function<Model()> load_;
  std::function<std::string()> stored_revision_;
  std::mutex mutex_;
  std::optional<Model> model_;
  mutable std::mutex revision_mutex_;
  std::optional<std::string> loaded_revision_;
};

/// Finds a model by name, without loading it.
using ModelFinder = std::function<std::shared_ptr<LazyModel>(const std::string&)>;

/// `builtin` or an installed model. Callers that name the same one share its weights, until it is replaced.
std::shared_ptr<LazyModel> shared_model(const std::string& name);

/// The low-priority threads that separate captures.
std::shared_ptr<ThreadPool> shared_pool();

}  // namespace unbraid::plugin
