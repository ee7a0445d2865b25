#pragma once

#include <juce_audio_processors/juce_audio_processors.h>

#include <array>
#include <atomic>

#include "app/plugin/core/state.h"

namespace unbraid::plugin {

/// What the host can see and automate. Songs refer to parameters by ID, so none may be renamed or rescaled.
/// The getters are safe in an audio callback.
class Parameters final : private juce::AudioProcessorParameter::Listener {
 public:
  struct Stem {
    juce::AudioParameterFloat* gain;
    juce::AudioParameterBool* mute;
    juce::AudioParameterBool* solo;
  };

  /// Adds them to `processor`, which owns them.
  explicit Parameters(juce::AudioProcessor& processor);

  const Stem& stem(int index) const { return stems_[index]; }
  StemStrips strips() const;
  Mode mode() const { return mode_->getIndex() == 0 ? Mode::live : Mode::capture; }

  /// Whether the user has had a hand on a control since the last call.
  bool take_by_hand() { return was_touched_.exchange(false) || gestures_ > 0; }

  void restore(const Settings& settings);
  /// As the user's own change.
  void choose_mode(Mode mode);

 private:
  void parameterValueChanged(int /*index*/, float /*value*/) override {}
  void parameterGestureChanged(int index, bool starting) override;

  std::array<Stem, kStems> stems_{};
  juce::AudioParameterChoice* mode_ = nullptr;
  std::atomic<int> gestures_ = 0;
  std::atomic<bool> was_touched_ = false;
};

}  // namespace unbraid::plugin
