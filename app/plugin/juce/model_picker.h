#pragma once

#include <functional>
#include <string>
#include <vector>

#include "app/plugin/juce/look.h"
#include "model/store/model_store.h"

namespace unbraid::plugin {

/// The list of models, and a button that offers the download which would do the most good: that of the chosen
/// model if it is not installed, or of the default one while `builtin` is chosen.
class ModelPicker final : public juce::Component {
 public:
  explicit ModelPicker(const Look& look);

  /// Reads the list again if `chosen` or `busy` has changed.
  void show(const std::string& chosen, bool busy);

  std::function<void(const std::string&)> on_choose;
  std::function<void(const std::string&)> on_download;

  void resized() override;

 private:
  juce::ComboBox list_{"Model"};
  juce::TextButton download_;
  std::vector<ModelListing> models_;
  std::string chosen_;
  std::string offered_;
  bool busy_ = false;
};

}  // namespace unbraid::plugin
