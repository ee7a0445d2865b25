#include "model/import/import_model.h"
#include "model/vulkan/device_roformer.h"
#include "tests/model/vulkan/random_roformer.h"
#include "tests/model/vulkan/rig.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/signals.h"

namespace unbraid::vulkan {
namespace {

class DeviceRoformer : public test::OnDevice {
 protected:
  static ModelFile file_in(const std::filesystem::path& folder) {
    return import_file(folder / "model.ckpt", folder / "config.yaml", nullptr).file;
  }

  std::shared_ptr<const Network> on_device(const ModelFile& file,
                                           Precision precision = Precision::exact) const {
    return build_network(device, file, {.precision = precision});
  }

  static std::shared_ptr<const Network> on_processor(const ModelFile& file,
                                                     Precision precision = Precision::exact) {
    return build_model("test", file, precision).network;
  }
};

TEST_F(DeviceRoformer, MeetsTheReferenceCases) {
  const auto cases = test::shared_path("oracle/waveform");
  SKIP_WITHOUT(cases / "bs_roformer");
  std::vector<std::shared_ptr<const Network>> kept;  // so that the kernels are compiled once
  for (const char* name : {"bs_roformer", "mel_band_roformer"}) {
    const AudioBuffer expected = test::read_npy_audio(cases / name / "expected.npy");
    const AudioBuffer mix = test::read_float_wav(cases / name / "input.wav", expected.frames());
    const ModelFile file = file_in(cases / name);
    const double exact =
        test::least_agreement(expected, test::separate_chunk(*kept.emplace_back(on_device(file)), mix));
    const double fast = test::least_agreement(test::separate_chunk(*on_processor(file, Precision::fast), mix),
                                              test::separate_chunk(*on_device(file, Precision::fast), mix));
    std::cout << name << ": exact " << exact << " dB; fast, against the processor's, " << fast << " dB\n";
    EXPECT_GT(exact, 85);
    EXPECT_GT(fast, 40);
  }
}

TEST_F(DeviceRoformer, AgreesWithItsMakersPackage) {
  const AudioBuffer mix = test::read_npy_audio(test::fixture("networks/input.npy"));
  std::vector<std::shared_ptr<const Network>> kept;
  for (const char* name : {"bs-roformer", "bs-roformer-mono", "mel-band-roformer"}) {
    const auto folder = test::fixture("networks") / name;
    const AudioBuffer stems = test::separate_chunk(*kept.emplace_back(on_device(file_in(folder))), mix);
    EXPECT_GT(test::least_agreement(test::read_npy_audio(folder / "expected.npy"), stems), 100) << name;
  }
}

TEST_F(DeviceRoformer, TakesOddWidthsAndAnyLengthInBothPrecisions) {
  test::RoformerSizes sizes{
      .layers = 3, .channels = 30, .heads = 3, .head_width = 6, .hidden = 37, .mask_hidden = {21, 9}};
  sizes.config.stereo = false;
  sizes.config.skip_connection = true;
  const ModelFile file = test::random_roformer(sizes);
  const auto exact = on_device(file);
  const auto fast = on_device(file, Precision::fast);
  for (const Frame frames : {2100, 1, 31}) {
    const AudioBuffer mix = test::noise(2, frames);
    const AudioBuffer expected = test::separate_chunk(*on_processor(file), mix);
    EXPECT_GT(test::least_agreement(expected, test::separate_chunk(*exact, mix)), 90) << frames;
    const double rounded = test::least_agreement(expected, test::separate_chunk(*fast, mix));
    EXPECT_TRUE(rounded > 40 && rounded < 90) << rounded << " dB for " << frames;
  }
  const AudioBuffer silent(2, 100);
  EXPECT_EQ(peak(test::separate_chunk(*fast, silent)), 0);
}

TEST_F(DeviceRoformer, KeepsToTheLimitsOfASmallDeviceAndChangesNoBit) {
  constexpr std::uint32_t kRange = 600 << 10;  // the hidden values of two of the three bands
  constexpr std::uint32_t kGroups = 2;
  constexpr VkDeviceSize kAlignment = 256;
  test::RoformerSizes sizes{.hidden = 1024};
  sizes.config.stems = {"a", "b", "c"};
  const ModelFile file = test::random_roformer(sizes);
  const NetworkOptions options{.precision = Precision::exact, .stems = {"c", "a"}};
  const AudioBuffer mix = test::noise(2, 2000);
  const AudioBuffer roomy = test::separate_chunk(*build_network(device, file, options), mix);
  EXPECT_GT(
      test::least_agreement(test::separate_chunk(*build_model("test", file, options).network, mix), roomy),
      90);

  const test::Disguise small([&](VkPhysicalDeviceProperties& properties) {
    properties.limits.maxStorageBufferRange = kRange;
    properties.limits.maxComputeWorkGroupCount[0] = kGroups;
    properties.limits.minStorageBufferOffsetAlignment = kAlignment;
  });
  const test::Intercept<&vkCmdDispatch> dispatches([&](auto real, auto buffer, auto x, auto y, auto z) {
    EXPECT_LE(x, kGroups);
    real(buffer, x, y, z);
  });
  const test::Intercept<&vkUpdateDescriptorSets> bindings(
      [&](auto real, auto handle, auto count, auto* write, auto... copies) {
        EXPECT_LE(write->pBufferInfo->range, kRange);
        EXPECT_EQ(write->pBufferInfo->offset % kAlignment, 0);
        real(handle, count, write, copies...);
      });
  const auto cramped = build_network(device, file, options);
  EXPECT_EQ(test::max_difference(roomy, test::separate_chunk(*cramped, mix)), 0);
  EXPECT_THAT([&] { test::separate_chunk(*cramped, test::noise(2, 8000)); },
              test::fails_with("at most", "this chunk needs"));
}

/// It does not rely on the validation layer. Only products run side by side, and they write their binding 1.
TEST_F(DeviceRoformer, NoKernelTouchesWhatAnotherWritesUntilABarrier) {
  struct Access {
    VkDescriptorSet kernel;
    VkDescriptorBufferInfo bytes;
    bool writes;
  };
  std::vector<Access> since_barrier;
  int neighbours = 0;
  const test::Intercept<&vkCmdPipelineBarrier> barriers([&](auto real, auto... arguments) {
    since_barrier.clear();
    real(arguments...);
  });
  const test::Intercept<&vkUpdateDescriptorSets> bindings(
      [&](auto real, auto handle, auto count, auto* write, auto... copies) {
        const Access next{write->dstSet, *write->pBufferInfo, write->dstBinding == 1};
        for (const auto& [kernel, bytes, writes] : since_barrier) {
          if (kernel == next.kernel || bytes.buffer != next.bytes.buffer || (!writes && !next.writes))
            continue;
          ++neighbours;
          EXPECT_TRUE(bytes.offset + bytes.range <= next.bytes.offset ||
                      next.bytes.offset + next.bytes.range <= bytes.offset);
        }
        since_barrier.push_back(next);
        real(handle, count, write, copies...);
      });
  test::separate_chunk(*on_device(test::random_roformer({.mask_hidden = {21, 9, 30}})), test::noise(2, 100));
  EXPECT_GT(neighbours, 0);
}

TEST_F(DeviceRoformer, MovesEachChunkOnceEachWayAndNeedsNoMoreMemoryForALongerSong) {
  const test::MemoryMeter meter;
  {
    const auto network = on_device(test::random_roformer(), Precision::fast);
    const AudioBuffer first = test::separate_all(network, test::noise(2, 2000));
    const Index bytes = meter.peak();
    int copies = 0;
    const test::Intercept<&vkCmdCopyBuffer> counter([&](auto real, auto... arguments) {
      ++copies;
      real(arguments...);
    });
    EXPECT_EQ(test::max_difference(first, test::separate_all(network, test::noise(2, 2000), {}, 44100, 1)),
              0);
    test::separate_all(network, test::noise(2, 12000), {}, 44100, 4);
    EXPECT_EQ(meter.peak(), bytes);
    copies = 0;
    test::separate_chunk(*network, test::noise(2, 2000));
    EXPECT_EQ(copies, 2);
  }
  EXPECT_EQ(meter.bytes(), 0);
}

/// All of a chunk's memory is taken before its first submission, at which this one is stopped.
TEST_F(DeviceRoformer, AFullSizeMelBandRoformerNeedsUnderTwoGigabytes) {
  const ModelFile file =
      test::random_roformer({.config = {.stems = {"vocals"}, .remainder = "other", .hop = 441},
                             .mel_bands = 60,
                             .layers = 6,
                             .channels = 384,
                             .heads = 8,
                             .head_width = 64,
                             .hidden = 1536,
                             .mask_hidden = {1536, 1536}});
  Index parameters = 0;
  for (const auto& [name, tensor] : file.tensors) parameters += value_count(tensor.shape);
  ASSERT_EQ(parameters / 1000, 228'203);

  const test::MemoryMeter meter;
  const auto network = on_device(file);
  std::stop_source source;
  int submissions = 0;
  const test::Intercept<&vkQueueSubmit> stopper([&](auto real, auto... arguments) {
    ++submissions;
    source.request_stop();
    return real(arguments...);
  });
  const AudioBuffer mix = test::noise(2, network->info().chunk_frames);
  EXPECT_THAT([&] { test::separate_chunk(*network, mix, {.stop = source.get_token()}); },
              test::fails_with("cancelled"));
  EXPECT_EQ(submissions, 1);
  std::cout << meter.peak() << " bytes\n";
  EXPECT_GT(meter.peak(), 4 * parameters);
  EXPECT_LT(meter.peak(), 2'000'000'000);
}

TEST_F(DeviceRoformer, RefusesTensorsThatDoNotMatchAndHeadsThatAreTooWide) {
  ModelFile file = test::random_roformer();
  file.tensors["layers.0.0.layers.0.0.q_norm.gamma"] = {{1}, {1}};
  EXPECT_THAT([&] { on_device(file); }, test::fails_with("q_norm", "no place"));
  EXPECT_THROW(on_device(test::random_roformer({.head_width = 66})), DeviceError);
}

}  // namespace
}  // namespace unbraid::vulkan
