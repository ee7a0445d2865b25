#include "app/desktop/device/audio_output.h"

#include <juce_audio_devices/juce_audio_devices.h>

#include "dsp/base/error.h"

namespace unbraid {
namespace {

constexpr int kDeviceBlockFrames = 512;

/// Not juce::AudioDeviceManager, which needs JUCE's message loop and locks in its callback.
std::unique_ptr<juce::AudioIODeviceType> scan_devices() {
  // JUCE makes only the kinds that this system has.
  using Kind = juce::AudioIODeviceType;
  std::unique_ptr<Kind> devices(Kind::createAudioIODeviceType_ALSA());
  if (!devices) devices.reset(Kind::createAudioIODeviceType_WASAPI(juce::WASAPIDeviceMode::shared));
  if (!devices) throw Error("this build has no sound system");
  devices->scanForDevices();
  return devices;
}

double best_rate(const juce::Array<double>& offered, int wanted) {
  for (const int rate : {wanted, 48000, 44100}) {
    if (offered.contains(rate)) return rate;
  }
  return offered.getLast();
}

}  // namespace

class AudioOutput::Device final : public juce::AudioIODeviceCallback {
 public:
  Device(const std::string& name, int wanted_rate, Callback callback)
      : callback_(std::move(callback)), devices_(scan_devices()) {
    const juce::StringArray names = devices_->getDeviceNames(false);
    const int named = names.indexOf(juce::String(name));
    device_.reset(
        devices_->createDevice(names[named >= 0 ? named : devices_->getDefaultDeviceIndex(false)], {}));
    if (!device_ || device_->getAvailableSampleRates().isEmpty()) throw Error("no audio device is available");
    juce::BigInteger stereo;
    stereo.setRange(0, 2, true);
    const juce::String failure = device_->open(
        {}, stereo, best_rate(device_->getAvailableSampleRates(), wanted_rate), kDeviceBlockFrames);
    if (failure.isNotEmpty()) throw Error((device_->getName() + ": " + failure).toStdString());
    device_->start(this);
  }

  ~Device() override { device_->close(); }

  juce::AudioIODevice& device() { return *device_; }

  void audioDeviceIOCallbackWithContext(const float* const* /*inputs*/, int /*input_count*/,
                                        float* const* outputs, int output_count, int frames,
                                        const juce::AudioIODeviceCallbackContext& /*context*/) override {
    for (int channel = 0; channel < output_count; ++channel) std::fill_n(outputs[channel], frames, 0.0F);
    if (output_count == 0) return;
    // A device may have a longer block than it was asked for.
    for (int start = 0; start < frames; start += kDeviceBlockFrames) {
      const auto count = static_cast<std::size_t>(std::min(frames - start, kDeviceBlockFrames));
      const std::span left(outputs[0] + start, count);
      const std::span right(output_count > 1 ? outputs[1] + start : spare_.data(), count);
      callback_(left, right);
      if (output_count > 1) continue;
      for (std::size_t frame = 0; frame < count; ++frame) left[frame] = (left[frame] + right[frame]) / 2;
    }
  }

  void audioDeviceAboutToStart(juce::AudioIODevice* /*device*/) override {}
  void audioDeviceStopped() override {}

 private:
  Callback callback_;
  std::array<float, kDeviceBlockFrames> spare_{};  // the right channel, for a mono device
  std::unique_ptr<juce::AudioIODeviceType> devices_;
  std::unique_ptr<juce::AudioIODevice> device_;
};

std::vector<std::string> AudioOutput::device_names() {
  std::vector<std::string> names;
  for (const juce::String& name : scan_devices()->getDeviceNames(false)) names.push_back(name.toStdString());
  return names;
}

AudioOutput::AudioOutput(const std::string& name, int wanted_rate, Callback callback)
    : device_(std::make_unique<Device>(name, wanted_rate, std::move(callback))) {}

AudioOutput::~AudioOutput() = default;

int AudioOutput::rate() const {
  return juce::roundToInt(device_->device().getCurrentSampleRate());
}

bool AudioOutput::is_running() const {
  return device_->device().isPlaying();
}

}  // namespace unbraid
