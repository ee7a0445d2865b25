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
  LazyModel(std::string name, std::function<Model()> load) : name_(std::move(name)), load_(std::move(load)) {}

  const std::string& name() const { return name_; }

  /// Any thread but an audio callback. If loading throws, the next call tries again.
  const Model& get();

 private:
  std::string name_;
  std::function<Model()> load_;
  std::mutex mutex_;
  std::optional<Model> model_;
};

/// Finds a model by name, without loading it.
using ModelFinder = std::function<std::shared_ptr<LazyModel>(const std::string&)>;

/// `builtin` or an installed model. Callers that name the same one share its weights.
std::shared_ptr<LazyModel> shared_model(const std::string& name);

/// The low-priority threads that separate captures.
std::shared_ptr<ThreadPool> shared_pool();

}  // namespace unbraid::plugin
