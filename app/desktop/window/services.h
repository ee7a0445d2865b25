#pragma once

#include <QString>
#include <mutex>

#include "app/desktop/window/device_choice.h"
#include "app/desktop/window/preferences.h"
#include "app/engine/track/stem_cache.h"
#include "dsp/base/thread_pool.h"
#include "model/store/model_store.h"

namespace unbraid {

struct Library;

/// What the window's controllers share. It outlives them all.
class Services {
 public:
  Services();
  ~Services();

  Preferences preferences = Preferences::load();  // the window's thread only
  ThreadPool pool;
  const ModelStore store;
  DeviceChoice devices{preferences.separation_device};

  /// Any thread.
  Library& library() const { return *library_; }
  StemCache cache() const;
  /// The one that the user chose; failing that, the best that is installed.
  std::string preferred_model() const;
  QStringList installed_models() const;

  /// Any thread. Its weights stay loaded until another is asked for, so a batch does not load them for each
  /// file.
  Model model(const std::string& name, const std::stop_token& stop = {});
  /// The same, but none if that would have to wait for the trial of its arithmetic.
  std::optional<Model> model_if_tried(const std::string& name, const std::stop_token& stop);
  /// The last that model() gave.
  Model latest_model();

 private:
  std::unique_ptr<Library> library_;
  std::mutex mutex_;
  Model latest_;
};

}  // namespace unbraid
