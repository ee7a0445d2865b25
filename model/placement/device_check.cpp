#include "model/placement/device_check.h"

#include <algorithm>
#include <chrono>

#include "dsp/base/text.h"
#include "model/check/scoring.h"
#include "model/check/true_stems.h"
#include "model/store/families.h"
#include "model/vulkan/device_roformer.h"

namespace unbraid {
namespace {

struct TimedStems {
  AudioBuffer stems;
  double seconds = 0;
};

TimedStems timed_run(const Network& network, ConstAudioView mix, const Workers& workers) {
  using Clock = std::chrono::steady_clock;
  AudioBuffer stems(kNetworkChannels * static_cast<int>(network.info().stems.size()), mix.frames());
  Workspace workspace(workers);
  // A driver compiles each kernel when it is first used.
  network.separate(mix.frame_range(0, 1), AudioView(stems).frame_range(0, 1), workspace);
  const Clock::time_point start = Clock::now();
  network.separate(mix, stems, workspace);
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  return {std::move(stems), seconds};
}

std::string times_text(const DeviceVerdict& verdict) {
  const DeviceRun& run =
      verdict.precision_for(Precision::fast) == Precision::fast ? verdict.fast : verdict.exact;
  return concat(fixed(run.seconds, 2), " s against the processor's ",
                fixed(verdict.fast.processor_seconds, 2), " s");
}

}  // namespace

bool DeviceCheck::is_chosen() const {
  return is_card(device) && verdict.is_right(kDefaultPrecision) && verdict.is_faster(kDefaultPrecision);
}

std::string describe(const DeviceCheck& check) {
  const DeviceVerdict& verdict = check.verdict;
  const std::string subject = concat(printable(check.model), " on ", check.device.name);
  if (!verdict.is_right(kDefaultPrecision)) {
    const bool has_run = verdict.exact.seconds > 0;
    return concat(subject, has_run ? " gives wrong stems" : " failed: " + verdict.failure,
                  ", so it stays on the processor");
  }
  return concat(subject, " is right, and took ", times_text(verdict), ", so it ",
                check.is_chosen() ? "runs there from now on" : "runs there only when asked");
}

std::vector<vulkan::DeviceInfo> devices_to_check(const ModelFile& file, const Placement& placement) {
  if (placement.processor_only || !vulkan::can_run(file.architecture)) return {};
  return placement.device ? std::vector{*placement.device} : graphics_cards();
}

std::vector<DeviceCheck> check_on_devices(const std::string& name, const ModelFile& file,
                                          std::span<const vulkan::DeviceInfo> devices,
                                          const Workers& workers) {
  const NetworkInfo info = family_of(file.architecture).describe(file.config);
  const auto options_for = [&](Precision precision) {
    const bool has_too_many = std::ssize(info.stems) > kMaxStems;
    return NetworkOptions{precision,
                          has_too_many ? check::stems_to_check(info.stems) : std::vector<std::string>()};
  };
  const AudioBuffer clip = check::Clip().mix_of(check::kEverything);
  const ConstAudioView mix = ConstAudioView(clip).frame_range(0, std::min(clip.frames(), info.chunk_frames));
  const auto on_processor = [&](Precision precision) {
    return timed_run(*build_model(name, file, options_for(precision), kept_arithmetic).network, mix, workers);
  };
  const TimedStems exact = on_processor(Precision::exact);
  const double fast_seconds = on_processor(Precision::fast).seconds;

  const std::filesystem::path kept = verdict_file(network_hash(file));
  std::vector<DeviceCheck> checks;
  for (const vulkan::DeviceInfo& device : devices) {
    DeviceVerdict verdict{.device = device.name,
                          .driver_version = device.driver_version,
                          .exact = {.processor_seconds = exact.seconds},
                          .fast = {.processor_seconds = fast_seconds}};
    for (const Precision precision : {Precision::exact, Precision::fast}) {
      DeviceRun& run = precision == Precision::exact ? verdict.exact : verdict.fast;
      try {
        const TimedStems result =
            timed_run(*vulkan::build_network(device, file, options_for(precision)), mix, workers);
        run.agreement = check::agreement_of(exact.stems, result.stems);
        run.seconds = result.seconds;
      } catch (const vulkan::DeviceError& error) {
        verdict.failure = error.what();
      }
    }
    keep_verdict(verdict, kept);
    checks.push_back({name, device, verdict});
  }
  return checks;
}

}  // namespace unbraid
