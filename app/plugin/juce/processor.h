#pragma once

#include <juce_audio_processors/juce_audio_processors.h>

#include <atomic>

#include "app/plugin/core/engine.h"
#include "app/plugin/juce/actions.h"
#include "app/plugin/juce/parameters.h"

namespace unbraid::plugin {

/// Puts an Engine behind JUCE's interface to hosts.
class Processor final : public juce::AudioProcessor, private juce::Timer {
 public:
  Processor();
  ~Processor() override { stopTimer(); }

  Engine& engine() { return engine_; }
  Parameters& parameters() { return parameters_; }
  Actions& actions() { return actions_; }

  /// Zero until an editor has been open.
  juce::Point<int> editor_size() const { return {editor_width_, editor_height_}; }
  void remember_editor_size(int width, int height);

  /// Runs `work`. What it throws goes to the editor's status line instead of to the host.
  template <class Work>
  bool guarded(Work&& work) noexcept {
    try {
      work();
      return true;
    } catch (const std::exception& error) {
      fault_.set(error.what());
      return false;
    }
  }
  Problem& fault() { return fault_; }

  const juce::String getName() const override { return "Unbraid"; }
  bool isBusesLayoutSupported(const BusesLayout& layout) const override;
  void prepareToPlay(double rate, int max_block) override;
  void releaseResources() override;
  void reset() override { engine_.reset(); }
  void processBlock(juce::AudioBuffer<float>& buffer, juce::MidiBuffer& midi) override;
  void processBlockBypassed(juce::AudioBuffer<float>& buffer, juce::MidiBuffer& midi) override;
  using juce::AudioProcessor::processBlock;
  using juce::AudioProcessor::processBlockBypassed;

  void getStateInformation(juce::MemoryBlock& bytes) override;
  void setStateInformation(const void* bytes, int size) override;

  bool hasEditor() const override { return true; }
  juce::AudioProcessorEditor* createEditor() override;

  double getTailLengthSeconds() const override { return 0; }
  bool acceptsMidi() const override { return false; }
  bool producesMidi() const override { return false; }
  int getNumPrograms() override { return 1; }
  int getCurrentProgram() override { return 0; }
  void setCurrentProgram(int /*index*/) override {}
  const juce::String getProgramName(int /*index*/) override { return "Default"; }
  void changeProgramName(int /*index*/, const juce::String& /*name*/) override {}

 private:
  static BusesProperties all_buses();
  void run(juce::AudioBuffer<float>& buffer, bool bypassed);
  Transport transport() const;
  void report_latency();
  void timerCallback() override;

  Engine engine_;
  Parameters parameters_{*this};
  Actions actions_{engine_};
  Problem fault_;
  std::atomic<int> editor_width_ = 0;
  std::atomic<int> editor_height_ = 0;
  std::atomic<Index> revision_told_ = 0;  // the engine's, when the host last heard of a change
};

}  // namespace unbraid::plugin
