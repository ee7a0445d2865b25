#pragma once

#include "app/plugin/juce/look.h"
#include "app/plugin/juce/parameters.h"

namespace unbraid::plugin {

/// One stem's name, mute, solo, fader and meter.
class StemStrip final : public juce::Component {
 public:
  StemStrip(const Look& look, int stem, const Parameters::Stem& parameters);

  /// Call at a steady rate, with the largest sample since the last call.
  void show_peak(float peak);

  void paint(juce::Graphics& graphics) override;
  void resized() override;

 private:
  const Look& look_;
  int stem_;
  juce::TextButton mute_{"M"};
  juce::TextButton solo_{"S"};
  juce::Slider gain_{juce::Slider::LinearHorizontal, juce::Slider::TextBoxRight};
  juce::ButtonParameterAttachment mute_link_;
  juce::ButtonParameterAttachment solo_link_;
  juce::SliderParameterAttachment gain_link_;
  juce::Rectangle<int> name_area_;
  juce::Rectangle<int> meter_area_;
  float level_db_ = kMinGainDb;
};

}  // namespace unbraid::plugin
