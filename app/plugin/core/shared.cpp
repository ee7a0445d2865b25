#include "app/plugin/core/shared.h"

#include "dsp/os/cpu.h"
#include "model/store/model_store.h"

namespace unbraid::plugin {

const Model& LazyModel::get() {
  const std::lock_guard lock(mutex_);
  if (model_) return *model_;
  std::string revision = stored_revision();
  model_ = load_();
  const std::lock_guard revision_lock(revision_mutex_);
  loaded_revision_ = std::move(revision);
  return *model_;
}

std::string LazyModel::revision() const {
  const std::lock_guard lock(revision_mutex_);
  return loaded_revision_ ? *loaded_revision_ : stored_revision();
}

std::shared_ptr<LazyModel> shared_model(const std::string& name) {
  return std::make_shared<LazyModel>(
      name, [name] { return ModelStore().load(name); },
      [name] { return ModelStore().revision(name).value_or(""); });
}

std::shared_ptr<ThreadPool> shared_pool() {
  static std::mutex mutex;
  static std::weak_ptr<ThreadPool> pool;
  const std::lock_guard lock(mutex);
  std::shared_ptr<ThreadPool> held = pool.lock();
  if (!held) held = std::make_shared<ThreadPool>(usable_cores(), lower_thread_priority);
  pool = held;
  return held;
}

}  // namespace unbraid::plugin
