#include "app/plugin/juce/processor.h"

#include <algorithm>
#include <cmath>

#include "app/plugin/juce/editor.h"
#include "app/plugin/juce/text.h"
#include "dsp/mix/presets.h"
#include "model/store/model_store.h"

namespace unbraid::plugin {

Processor::BusesProperties Processor::all_buses() {
  const auto stereo = juce::AudioChannelSet::stereo();
  BusesProperties buses = BusesProperties().withInput("Input", stereo).withOutput("Remix", stereo);
  for (const std::string_view stem : kStemNames) buses.addBus(false, shown(stem_title(stem)), stereo, false);
  return buses;
}

Processor::Processor() : juce::AudioProcessor(all_buses()) {
  guarded([&] {
    if (ModelStore().is_installed(kDefaultModel)) engine_.set_model(std::string(kDefaultModel));
  });
  revision_told_ = engine_.revision();
  report_latency();
  startTimerHz(10);
}

void Processor::remember_editor_size(int width, int height) {
  editor_width_ = width;
  editor_height_ = height;
}

bool Processor::isBusesLayoutSupported(const BusesLayout& layout) const {
  // Hosts built with JUCE set the rate, then the buses, and read the latency before prepareToPlay is called.
  // This is the only call that reaches the plugin in between.
  if (getSampleRate() > 0) {
    auto& self = const_cast<Processor&>(*this);
    self.engine_.expect_rate(juce::roundToInt(getSampleRate()));
    self.report_latency();
  }
  const auto fits = [](const juce::AudioChannelSet& set) {
    return set == juce::AudioChannelSet::mono() || set == juce::AudioChannelSet::stereo();
  };
  return fits(layout.getMainInputChannelSet()) && fits(layout.getMainOutputChannelSet()) &&
         std::ranges::all_of(layout.outputBuses,
                             [&](const auto& set) { return set.isDisabled() || fits(set); });
}

void Processor::prepareToPlay(double rate, int max_block) {
  setRateAndBufferSizeDetails(rate, max_block);
  guarded([&] { engine_.prepare({juce::roundToInt(rate), std::clamp(getMainBusNumInputChannels(), 1, 2)}); });
  report_latency();
}

void Processor::releaseResources() {
  guarded([&] { engine_.release(); });
}

void Processor::processBlock(juce::AudioBuffer<float>& buffer, juce::MidiBuffer& /*midi*/) {
  run(buffer, false);
}

void Processor::processBlockBypassed(juce::AudioBuffer<float>& buffer, juce::MidiBuffer& /*midi*/) {
  run(buffer, true);
}

void Processor::run(juce::AudioBuffer<float>& buffer, bool bypassed) {
  std::span<float* const> channels(buffer.getArrayOfWritePointers(), buffer.getNumChannels());
  const auto first = [&](int count) { return channels.first(std::min<std::size_t>(count, channels.size())); };
  Buses buses{.frames = buffer.getNumSamples(), .input = first(getMainBusNumInputChannels())};
  for (int bus = 0; bus <= kStems; ++bus) {
    std::span<float* const>& output = bus == 0 ? buses.remix : buses.stems[bus - 1];
    output = first(getChannelCountOfBus(false, bus));
    channels = channels.subspan(output.size());
  }
  engine_.set_mode(parameters_.mode());
  bool processed = false;
  guarded([&] {
    processed =
        engine_.process(buses, transport(), {parameters_.strips(), parameters_.take_by_hand(), bypassed});
  });
  for (auto channel = static_cast<int>(buses.input.size()); !processed && channel < buffer.getNumChannels();
       ++channel) {
    buffer.clear(channel, 0, buffer.getNumSamples());
  }
}

Transport Processor::transport() const {
  Transport transport{.offline = isNonRealtime()};
  const auto told = getPlayHead() != nullptr ? getPlayHead()->getPosition() : juce::nullopt;
  if (!told || !told->getTimeInSamples()) return transport;
  transport.position = *told->getTimeInSamples();
  transport.playing = told->getIsPlaying();
  if (told->getIsLooping() && told->getLoopPoints() && told->getPpqPosition() && told->getBpm()) {
    const double beats_back = *told->getPpqPosition() - told->getLoopPoints()->ppqStart;
    const double start =
        static_cast<double>(*transport.position) - beats_back * 60 / *told->getBpm() * getSampleRate();
    if (std::abs(start) < static_cast<double>(kMaxPosition)) transport.loop_start = std::llround(start);
  }
  return transport;
}

void Processor::getStateInformation(juce::MemoryBlock& bytes) {
  guarded([&] {
    const std::string state =
        engine_.save({parameters_.mode(), parameters_.strips(), editor_width_, editor_height_});
    bytes.replaceAll(state.data(), state.size());
  });
}

void Processor::setStateInformation(const void* bytes, int size) {
  if (size <= 0) return;
  guarded([&] {
    const auto settings = engine_.restore({static_cast<const char*>(bytes), static_cast<std::size_t>(size)});
    if (!settings) return;
    revision_told_ = engine_.revision();
    parameters_.restore(*settings);
    remember_editor_size(settings->editor_width, settings->editor_height);
    report_latency();
  });
}

juce::AudioProcessorEditor* Processor::createEditor() {
  Editor* editor = nullptr;
  guarded([&] { editor = new Editor(*this); });
  return editor;
}

void Processor::report_latency() {
  engine_.set_mode(parameters_.mode());
  setLatencySamples(static_cast<int>(engine_.latency()));
}

/// The mode and the capture change on threads from which the host must not be called.
void Processor::timerCallback() {
  report_latency();
  if (const Index revision = engine_.revision(); revision_told_.exchange(revision) != revision) {
    updateHostDisplay(ChangeDetails().withNonParameterStateChanged(true));
  }
}

}  // namespace unbraid::plugin
