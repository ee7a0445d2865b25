#include "app/plugin/juce/processor.h"

/// What JUCE's VST3 and LV2 wrappers call to make an instance.
juce::AudioProcessor* JUCE_CALLTYPE createPluginFilter() {
  return new unbraid::plugin::Processor();
}
