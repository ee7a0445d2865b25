#include "model/store/network_cache.h"

#include <map>
#include <mutex>

namespace unbraid {
namespace {

struct CacheSlot {
  std::mutex loading;   // guards the others
  LoadedNetwork known;  // without its network
  std::weak_ptr<const Network> network;
};

std::shared_ptr<CacheSlot> slot_for(const std::string& key) {
  static std::mutex mutex;
  static std::map<std::string, std::shared_ptr<CacheSlot>> slots;
  const std::lock_guard lock(mutex);
  std::erase_if(slots, [](const auto& entry) {
    const std::unique_lock idle(entry.second->loading, std::try_to_lock);
    return idle && entry.second.use_count() == 1 && entry.second->network.expired();
  });
  std::shared_ptr<CacheSlot>& slot = slots[key];
  if (!slot) slot = std::make_shared<CacheSlot>();
  return slot;
}

}  // namespace

LoadedNetwork cached_network(const std::string& key, FunctionRef<LoadedNetwork()> load) {
  const std::shared_ptr<CacheSlot> slot = slot_for(key);
  const std::lock_guard lock(slot->loading);
  LoadedNetwork found = slot->known;
  found.network = slot->network.lock();
  if (found.network) return found;
  found = load();
  slot->known = found;
  slot->known.network.reset();
  slot->network = found.network;
  return found;
}

}  // namespace unbraid
