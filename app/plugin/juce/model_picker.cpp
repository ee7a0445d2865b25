#include "app/plugin/juce/model_picker.h"

#include <algorithm>

#include "app/plugin/juce/text.h"
#include "dsp/base/quantities.h"

namespace unbraid::plugin {

ModelPicker::ModelPicker(const Look& look) {
  list_.setTitle("Model");
  list_.setTooltip("The model that separates the capture");
  list_.onChange = [this] {
    if (const int index = list_.getSelectedItemIndex(); index >= 0) on_choose(models_[index].name);
  };
  look.highlight(download_, "accent", true);
  download_.onClick = [this] { on_download(offered_); };
  addAndMakeVisible(list_);
  addChildComponent(download_);
}

void ModelPicker::show(const std::string& chosen, bool busy) {
  if (chosen == chosen_ && busy == busy_) return;
  chosen_ = chosen;
  busy_ = busy;
  models_ = ModelStore().list();
  if (std::ranges::count(models_, chosen, &ModelListing::name) == 0) models_.push_back({.name = chosen});

  offered_ = chosen == kBuiltinModel ? std::string(kDefaultModel) : chosen;
  list_.clear(juce::dontSendNotification);
  download_.setVisible(false);
  download_.setEnabled(!busy);
  for (const ModelListing& model : models_) {
    const int id = list_.getNumItems() + 1;
    list_.addItem(shown(concat(model.name, model.installed ? "" : " (not installed)")), id);
    if (model.name == chosen) list_.setSelectedId(id, juce::dontSendNotification);
    if (model.name == offered_ && !model.installed && model.published.bytes > 0) {
      download_.setButtonText(shown(concat(chosen == offered_ ? "Download" : "Get a better model", " (",
                                           size_text(model.published.bytes), ")")));
      download_.setTooltip(shown(concat(model.name, ". Licence: ", model.published.licence)));
      download_.setVisible(true);
    }
  }
}

void ModelPicker::resized() {
  auto area = getLocalBounds();
  list_.setBounds(area.removeFromLeft(220));
  area.removeFromLeft(8);
  download_.setBounds(area.removeFromLeft(210));
}

}  // namespace unbraid::plugin
