#include "app/desktop/window/services.h"

#include "app/desktop/window/library_rows.h"
#include "dsp/base/error.h"
#include "dsp/os/cpu.h"
#include "dsp/os/user_folders.h"
#include "model/import/obtain.h"
#include "model/store/model_summary.h"
#include "ui/text_format.h"

namespace unbraid {

Services::Services()
    : pool(preferences.threads > 0 ? preferences.threads : usable_cores(), lower_thread_priority),
      library_(std::make_unique<Library>(data_folder() / "library.sqlite", make_thumbnail)) {
  preferences.share_cache_limit();
}

Services::~Services() = default;

StemCache Services::cache() const {
  return StemCache({}, preferences.cache_bytes());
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
    if (listing.installed && summarise(store, listing.name).usable) names << to_qt(listing.name);
  }
  return names;
}

Model Services::model(const std::string& name, const std::stop_token& stop) {
  Model found =
      load_placed(store, name, kDefaultPrecision, devices.placement(), arithmetic_by_trial({.stop = stop}));
  const std::lock_guard lock(mutex_);
  latest_ = found;
  emit devices.model_loaded();
  return found;
}

std::optional<Model> Services::model_if_tried(const std::string& name, const std::stop_token& stop) {
  struct Untried : std::exception {};
  const FetchOptions options{.stop = stop,
                             .on_trial = [](const std::string& /*network*/) { throw Untried(); }};
  try {
    const Model held =
        load_placed(store, name, kDefaultPrecision, devices.placement(), arithmetic_by_trial(options));
    return model(name, stop);
  } catch (const Untried&) {
    return std::nullopt;
  }
}

Model Services::latest_model() {
  const std::lock_guard lock(mutex_);
  return latest_;
}

}  // namespace unbraid
