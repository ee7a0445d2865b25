#include "app/plugin/core/shared.h"

#include <map>

#include "dsp/os/cpu.h"
#include "model/store/model_store.h"

namespace unbraid::plugin {
namespace {

template <class Thing, class... Arguments>
std::shared_ptr<Thing> held_or_made(std::weak_ptr<Thing>& slot, Arguments&&... arguments) {
  std::shared_ptr<Thing> thing = slot.lock();
  if (!thing) slot = thing = std::make_shared<Thing>(std::forward<Arguments>(arguments)...);
  return thing;
}

}  // namespace

const Model& LazyModel::get() {
  const std::lock_guard lock(mutex_);
  if (!model_) model_ = load_();
  return *model_;
}

std::shared_ptr<LazyModel> shared_model(const std::string& name) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<LazyModel>> models;
  const std::lock_guard lock(mutex);
  return held_or_made(models[name], name, [name] {
    return name == kBuiltinModel ? load_builtin_model() : ModelStore().load(name);
  });
}

std::shared_ptr<ThreadPool> shared_pool() {
  static std::mutex mutex;
  static std::weak_ptr<ThreadPool> pool;
  const std::lock_guard lock(mutex);
  return held_or_made(pool, usable_cores(), lower_thread_priority);
}

}  // namespace unbraid::plugin
