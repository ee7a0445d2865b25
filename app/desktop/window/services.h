#pragma once

#include <QString>
#include <map>
#include <mutex>

#include "app/desktop/window/preferences.h"
#include "app/engine/track/stem_cache.h"
#include "dsp/base/thread_pool.h"
#include "model/store/model_store.h"

namespace unbraid {

/// What the window's controllers share. It outlives them all.
class Services {
 public:
  Services();

  Preferences preferences = Preferences::load();  // the window's thread only
  ThreadPool pool;
  const ModelStore store;

  StemCache cache() const;
  /// The one that the user chose; failing that, the best that is installed.
  std::string preferred_model() const;
  QStringList installed_models() const;

  /// Any thread. Loaded once, for as long as anything uses it and its file is unchanged.
  Model model(const std::string& name);

 private:
  struct Loaded {
    Model model;  // without its network
    std::weak_ptr<const Network> network;
    std::optional<std::string> revision;
  };

  std::mutex mutex_;
  std::map<std::string, Loaded> loaded_;
  Model latest_;  // kept, so that a batch does not load it for each file
};

}  // namespace unbraid
