#include "app/plugin/juce/parameters.h"

#include <cmath>

#include "app/plugin/juce/text.h"
#include "dsp/mix/presets.h"

namespace unbraid::plugin {
namespace {

juce::String gain_text(float gain_db, int /*max_length*/) {
  if (gain_db <= kMinGainDb) return "-inf";
  return std::abs(gain_db) < 0.05F ? "0.0" : shown(concat(gain_db > 0 ? "+" : "", fixed(gain_db, 1)));
}

float gain_from_text(const juce::String& text) {
  return text.containsIgnoreCase("inf") ? kMinGainDb : text.replaceCharacter(',', '.').getFloatValue();
}

template <class Parameter, class... Arguments>
Parameter* add_parameter(juce::AudioProcessor& processor, const juce::String& id, Arguments&&... arguments) {
  auto* const parameter = new Parameter(juce::ParameterID(id, 1), std::forward<Arguments>(arguments)...);
  processor.addParameter(parameter);
  return parameter;
}

}  // namespace

Parameters::Parameters(juce::AudioProcessor& processor) {
  // Skewed like a console's fader, which gives most of its travel to the top of the range.
  const juce::NormalisableRange<float> gain_range(kMinGainDb, kMaxStemGainDb, 0.1F, 2.0F);
  const auto gain_attributes = juce::AudioParameterFloatAttributes()
                                   .withLabel("dB")
                                   .withStringFromValueFunction(gain_text)
                                   .withValueFromStringFunction(gain_from_text);
  for (int index = 0; index < kStems; ++index) {
    const juce::String id = shown(kStemNames[index]);
    const juce::String title = shown(stem_title(kStemNames[index]));
    stems_[index] = {
        add_parameter<juce::AudioParameterFloat>(processor, id + "_gain", title + " Gain", gain_range, 0.0F,
                                                 gain_attributes),
        add_parameter<juce::AudioParameterBool>(processor, id + "_mute", title + " Mute", false),
        add_parameter<juce::AudioParameterBool>(processor, id + "_solo", title + " Solo", false)};
  }
  for (juce::AudioProcessorParameter* parameter : processor.getParameters()) parameter->addListener(this);
  // It changes the latency, which a host cannot follow from one block to the next.
  mode_ = add_parameter<juce::AudioParameterChoice>(
      processor, "mode", "Mode", juce::StringArray{"Live", "Capture"}, 0,
      juce::AudioParameterChoiceAttributes().withAutomatable(false));
}

StemStrips Parameters::strips() const {
  StemStrips strips;
  for (int index = 0; index < kStems; ++index) {
    const Stem& stem = stems_[index];
    // A value has been through the host's scale of 0 to 1, and 0 dB must come back as exactly that.
    strips[index] = {.gain_db = std::round(stem.gain->get() * 10) / 10,
                     .mute = stem.mute->get(),
                     .solo = stem.solo->get()};
  }
  return strips;
}

void Parameters::restore(const Settings& settings) {
  for (int index = 0; index < kStems; ++index) {
    *stems_[index].gain = settings.strips[index].gain_db;
    *stems_[index].mute = settings.strips[index].mute;
    *stems_[index].solo = settings.strips[index].solo;
  }
  *mode_ = settings.mode == Mode::live ? 0 : 1;
  was_touched_ = true;
}

void Parameters::choose_mode(Mode mode) {
  mode_->beginChangeGesture();
  *mode_ = mode == Mode::live ? 0 : 1;
  mode_->endChangeGesture();
}

void Parameters::parameterGestureChanged(int /*index*/, bool starting) {
  gestures_ += starting ? 1 : -1;
  was_touched_ = true;
}

}  // namespace unbraid::plugin
