#include "app/plugin/juce/stem_strip.h"

#include <algorithm>

#include "app/plugin/juce/text.h"
#include "dsp/mix/presets.h"

namespace unbraid::plugin {

StemStrip::StemStrip(const Look& look, int stem, const Parameters::Stem& parameters)
    : look_(look),
      stem_(stem),
      mute_link_(*parameters.mute, mute_),
      solo_link_(*parameters.solo, solo_),
      gain_link_(*parameters.gain, gain_) {
  setName(shown(stem_title(kStemNames[stem])));
  look.highlight(mute_, "mute", false);
  look.highlight(solo_, "solo", false);
  mute_.setTitle(parameters.mute->name);
  solo_.setTitle(parameters.solo->name);
  for (juce::TextButton* button : {&mute_, &solo_}) {
    button->setClickingTogglesState(true);
    button->setTooltip(button->getTitle());
    addAndMakeVisible(*button);
  }
  gain_.setTitle(parameters.gain->name);
  gain_.setTooltip("Double-click for 0 dB");
  gain_.setTextValueSuffix(" dB");
  gain_.setTextBoxStyle(juce::Slider::TextBoxRight, false, 68, 20);
  gain_.setColour(juce::Slider::trackColourId, look.stem_colour(stem));
  addAndMakeVisible(gain_);
}

void StemStrip::show_peak(float peak) {
  constexpr float kFallDb = 1.2F;
  const float level = std::max(juce::Decibels::gainToDecibels(peak, kMinGainDb), level_db_ - kFallDb);
  if (std::exchange(level_db_, level) != level) repaint(meter_area_);
}

void StemStrip::paint(juce::Graphics& graphics) {
  graphics.setColour(look_.colour("panel"));
  graphics.fillRoundedRectangle(getLocalBounds().toFloat(), 6);
  graphics.setColour(look_.stem_colour(stem_));
  graphics.setFont(look_.font(17, true));
  graphics.drawText(getName(), name_area_, juce::Justification::centredLeft);

  auto meter = meter_area_.toFloat();
  graphics.setColour(look_.colour("lane"));
  graphics.fillRect(meter);
  graphics.setColour(level_db_ > 0 ? look_.colour("error") : look_.stem_colour(stem_));
  graphics.fillRect(meter.removeFromBottom(meter.getHeight() * std::min(1 - level_db_ / kMinGainDb, 1.0F)));
}

void StemStrip::resized() {
  auto area = getLocalBounds().reduced(10, 8);
  meter_area_ = area.removeFromRight(6);
  area.removeFromRight(8);
  area = area.withSizeKeepingCentre(area.getWidth(), 52);
  name_area_ = area.removeFromTop(24);
  solo_.setBounds(name_area_.removeFromRight(30));
  name_area_.removeFromRight(4);
  mute_.setBounds(name_area_.removeFromRight(30));
  name_area_.removeFromLeft(4);
  gain_.setBounds(area.removeFromBottom(24).expanded(5, 0));
}

}  // namespace unbraid::plugin
