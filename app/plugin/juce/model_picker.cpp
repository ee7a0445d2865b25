#include "app/plugin/juce/model_picker.h"

#include <algorithm>

#include "app/plugin/juce/text.h"
#include "dsp/base/quantities.h"
#include "model/store/model_summary.h"

namespace unbraid::plugin {

ModelPicker::ModelPicker(const Look& look) {
  list_.setTitle("Model");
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
  const ModelStore store;
  models_ = store.list();
  std::erase_if(models_,
                [&store](const ModelListing& model) { return !summarise(store, model.name).usable; });
  const std::string warning = store.warning_for(chosen);
  list_.setTooltip(shown(warning.empty() ? "The model that separates the capture" : warning));
  if (std::ranges::count(models_, chosen, &ModelListing::name) == 0) models_.push_back({.name = chosen});

  offered_ = chosen == kBuiltinModel ? std::string(kDefaultModel) : chosen;
  list_.clear(juce::dontSendNotification);
  download_.setVisible(false);
  download_.setEnabled(!busy);
  for (const ModelListing& model : models_) {
    const int id = list_.getNumItems() + 1;
    const bool failed = !store.warning_for(model.name).empty();
    const char* const remark = !model.installed ? " (not installed)" : failed ? " (failed its check)" : "";
    list_.addItem(shown(concat(model.name, remark)), id);
    if (model.name == chosen) list_.setSelectedId(id, juce::dontSendNotification);
    if (model.name == offered_ && !model.installed && model.published.bytes > 0) {
      download_.setButtonText(shown(concat(chosen == offered_ ? "Download" : "Get a better model", " (",
                                           size_text(summarise(store, model.name).download_bytes), ")")));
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
