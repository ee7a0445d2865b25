#include "app/desktop/window/services.h"

#include "dsp/base/error.h"
#include "dsp/os/cpu.h"
#include "ui/text_format.h"

namespace unbraid {

Services::Services()
    : pool(preferences.threads > 0 ? preferences.threads : usable_cores(), lower_thread_priority) {}

StemCache Services::cache() const {
  return StemCache({}, std::int64_t{preferences.cache_gigabytes} * 1'000'000'000);
}

std::string Services::preferred_model() const {
  const QStringList installed = installed_models();
  for (const QString& name : {preferences.model, to_qt(kDefaultModel)}) {
    if (installed.contains(name)) return name.toStdString();
  }
  return std::string(kBuiltinModel);
}

QStringList Services::installed_models() const {
  QStringList names;
  for (const ModelListing& listing : store.list()) {
    if (listing.installed) names << to_qt(listing.name);
  }
  return names;
}

Model Services::model(const std::string& name) {
  const auto revision = store.revision(name);
  const std::lock_guard lock(mutex_);
  Loaded& loaded = loaded_[name];
  Model found = loaded.model;
  found.network = loaded.revision == revision ? loaded.network.lock() : nullptr;
  if (!found.network) {
    found = store.load(name);
    loaded = {{found.name, found.hash, found.precision}, found.network, revision};
  }
  return latest_ = found;
}

}  // namespace unbraid
