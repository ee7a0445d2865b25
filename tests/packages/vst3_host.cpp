// The least that a VST3 host can be, so that a packaged plugin can be tried where no DAW is installed. It
// bounces noise through the plugin, and succeeds if the remix and the sum of the four stems each null against
// it. Usage: vst3_host BINARY

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

#include <pluginterfaces/vst/ivstaudioprocessor.h>
#include <pluginterfaces/vst/ivstcomponent.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <vector>

namespace {

namespace vst = Steinberg::Vst;

constexpr int kRate = 48000;
constexpr int kBlock = 480;
constexpr int kBuses = 5;  // the remix, then the stems

using Stereo = std::array<std::vector<float>, 2>;

void require(bool succeeded, const char* step) {
  if (succeeded) return;
  std::fprintf(stderr, "vst3_host: cannot %s\n", step);
  std::exit(1);
}

Steinberg::IPluginFactory* load_factory(const char* path) {
#ifdef _WIN32
  const HMODULE module = LoadLibraryA(path);
  require(module != nullptr, "load the plugin");
  const auto find = [module](const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(module, name));
  };
  require(reinterpret_cast<bool (*)()>(find("InitDll"))(), "enter it");
  return reinterpret_cast<Steinberg::IPluginFactory* (*)()>(find("GetPluginFactory"))();
#else
  void* const module = dlopen(path, RTLD_NOW);
  require(module != nullptr, dlerror());
  require(reinterpret_cast<bool (*)(void*)>(dlsym(module, "ModuleEntry"))(module), "enter it");
  return reinterpret_cast<Steinberg::IPluginFactory* (*)()>(dlsym(module, "GetPluginFactory"))();
#endif
}

vst::IAudioProcessor* start_processor(vst::IComponent& component) {
  void* found = nullptr;
  component.queryInterface(vst::IAudioProcessor_iid, &found);
  require(found != nullptr, "find its processor");
  auto* const processor = static_cast<vst::IAudioProcessor*>(found);
  std::array<vst::SpeakerArrangement, kBuses> stereo{};
  stereo.fill(vst::SpeakerArr::kStereo);
  component.activateBus(vst::kAudio, vst::kInput, 0, 1);
  for (int bus = 0; bus < kBuses; ++bus) component.activateBus(vst::kAudio, vst::kOutput, bus, 1);
  require(processor->setBusArrangements(stereo.data(), 1, stereo.data(), kBuses) == Steinberg::kResultOk,
          "set buses");
  vst::ProcessSetup setup{vst::kOffline, vst::kSample32, kBlock, kRate};
  require(processor->setupProcessing(setup) == Steinberg::kResultOk, "set the rate");
  require(component.setActive(1) == Steinberg::kResultOk, "activate it");
  processor->setProcessing(1);
  return processor;
}

std::array<Stereo, kBuses> bounce(vst::IAudioProcessor& processor, Stereo input) {
  std::array<Stereo, kBuses> outputs;
  outputs.fill({std::vector<float>(input[0].size()), std::vector<float>(input[0].size())});
  for (std::size_t start = 0; start < input[0].size(); start += kBlock) {
    std::array<std::array<float*, 2>, kBuses + 1> channels{};
    std::array<vst::AudioBusBuffers, kBuses + 1> buses{};
    for (int bus = 0; bus <= kBuses; ++bus) {
      Stereo& audio = bus < kBuses ? outputs[bus] : input;
      channels[bus] = {&audio[0][start], &audio[1][start]};
      buses[bus].numChannels = 2;
      buses[bus].channelBuffers32 = channels[bus].data();
    }
    vst::ProcessData block;
    block.processMode = vst::kOffline;
    block.numSamples = kBlock;
    block.numInputs = 1;
    block.inputs = &buses[kBuses];
    block.numOutputs = kBuses;
    block.outputs = buses.data();
    require(processor.process(block) == Steinberg::kResultOk, "process");
  }
  return outputs;
}

/// Whether both null, with a real part of the sound in more than one stem.
bool report(const Stereo& input, const std::array<Stereo, kBuses>& outputs, std::size_t latency) {
  float remix_error = 0;
  float stems_error = 0;
  std::array<float, kBuses> peaks{};
  for (int channel = 0; channel < 2; ++channel) {
    for (std::size_t frame = latency; frame < input[0].size(); ++frame) {
      const float expected = input[channel][frame - latency];
      float sum = 0;
      for (int bus = 1; bus < kBuses; ++bus) {
        sum += outputs[bus][channel][frame];
        peaks[bus] = std::max(peaks[bus], std::abs(outputs[bus][channel][frame]));
      }
      require(std::isfinite(sum + outputs[0][channel][frame]), "get finite samples");
      remix_error = std::max(remix_error, std::abs(outputs[0][channel][frame] - expected));
      stems_error = std::max(stems_error, std::abs(sum - expected));
    }
  }
  const auto sounding =
      static_cast<int>(std::ranges::count_if(peaks, [](float peak) { return peak > 1e-3F; }));
  std::printf("latency %d frames; %d stems sound; the remix nulls to %.0f dBFS and the stems to %.0f dBFS\n",
              static_cast<int>(latency), sounding, 20 * std::log10(remix_error),
              20 * std::log10(stems_error));
  return sounding > 1 && std::max(remix_error, stems_error) < 1e-5F;
}

}  // namespace

int main(int argc, char** argv) {
  require(argc == 2, "run without the path of a plugin's binary");
  Steinberg::IPluginFactory* const factory = load_factory(argv[1]);
  Steinberg::PClassInfo first;
  factory->getClassInfo(0, &first);
  void* made = nullptr;
  factory->createInstance(first.cid, vst::IComponent_iid, &made);
  require(made != nullptr, "make its component");
  auto* const component = static_cast<vst::IComponent*>(made);
  require(component->initialize(nullptr) == Steinberg::kResultOk, "initialise it");
  vst::IAudioProcessor* const processor = start_processor(*component);

  std::mt19937 random(1);
  std::uniform_real_distribution<float> noise(-0.3F, 0.3F);
  Stereo input = {std::vector<float>(2 * kRate), std::vector<float>(2 * kRate)};
  for (std::vector<float>& channel : input) std::ranges::generate(channel, [&] { return noise(random); });
  const bool nulls = report(input, bounce(*processor, input), processor->getLatencySamples());

  processor->setProcessing(0);
  component->setActive(0);
  component->terminate();
  processor->release();
  component->release();
  factory->release();
  return nulls ? 0 : 1;
}
