#include "model/roformer/roformer.h"

#include <gtest/gtest.h>

#include "dsp/base/text.h"
#include "model/import/import_model.h"
#include "model/import/importers.h"
#include "model/kernels/simd_targets.h"
#include "model/roformer/bands.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/networks.h"
#include "tests/support/random_checkpoint.h"

namespace unbraid {
namespace {

std::shared_ptr<const Network> roformer_in(const std::filesystem::path& folder, Precision precision) {
  return import_model(folder / "model.ckpt", folder / "config.yaml", {}, precision).model.network;
}

AudioBuffer one_chunk(const Network& network, ConstAudioView mix, int threads = 1) {
  ThreadPool pool(threads);
  Workspace workspace({&pool});
  AudioBuffer stems(2 * static_cast<int>(network.info().stems.size()), mix.frames());
  network.separate(mix, stems, workspace);
  return stems;
}

double worst_stem_db(ConstAudioView expected, ConstAudioView actual) {
  double worst = std::numeric_limits<double>::infinity();
  for (int first = 0; first < expected.channels(); first += 2)
    worst =
        std::min(worst, test::agreement_db(expected.channel_range(first, 2), actual.channel_range(first, 2)));
  return worst;
}

/// A BS-RoFormer that is wide enough for `fast` to use integers in every layer.
struct RandomRoformer : test::RandomCheckpoint {
  roformer::Config config{.chunk_frames = 4000, .fft_size = 128, .window = 128, .hop = 30};

  explicit RandomRoformer(int stems) {
    constexpr Index kDim = 64;
    const std::array<Index, 3> widths{4 * 5, 4 * 20, 4 * 40};
    for (int band = 0; band < 3; ++band) {
      add(concat("band_split.to_features.", band, ".0.gamma"), {widths[band]});
      add_layer(concat("band_split.to_features.", band, ".1"), {kDim, widths[band]});
    }
    for (const char* axis : {"0.0", "0.1", "1.0", "1.1"}) {
      const std::string block = concat("layers.", axis, ".layers.0.");
      add(block + "0.rotary_embed.freqs", {16});
      add(block + "0.norm.gamma", {kDim});
      add(block + "0.to_qkv.weight", {3 * 2 * 32, kDim});
      add_layer(block + "0.to_gates", {2, kDim});
      add(block + "0.to_out.0.weight", {kDim, 2 * 32});
      add(block + "1.net.0.gamma", {kDim});
      add_layer(block + "1.net.1", {2 * kDim, kDim});
      add_layer(block + "1.net.4", {kDim, 2 * kDim});
    }
    add("final_norm.gamma", {kDim});
    for (int stem = 0; stem < stems; ++stem) {
      config.stems.push_back(concat("stem", stem));
      for (int band = 0; band < 3; ++band) {
        add_layer(concat("mask_estimators.", stem, ".to_freqs.", band, ".0.0"), {kDim, kDim});
        add_layer(concat("mask_estimators.", stem, ".to_freqs.", band, ".0.2"), {2 * widths[band], kDim});
      }
    }
  }

  roformer::Roformer build(const NetworkOptions& options = {}) const {
    return {roformer::Kind::band_split, config, tensors, options};
  }

  /// What the importer makes of these tensors, with `model` added to the usual settings of that section.
  roformer::Config imported(std::string_view model, std::string_view training = "instruments: [a, b]") const {
    const Yaml yaml(concat(
        "audio: {chunk_size: 4000, hop_length: 7}\ntraining: {", training,
        "}\nmodel: {stereo: true, stft_n_fft: 128, stft_win_length: 128, stft_hop_length: 30, ", model, "}"));
    return roformer::Config::from_json(importer_for(tensors).read_config({tensors, &yaml}).json);
  }
};

}  // namespace

TEST(Roformer, AgreesWithItsMakersPackageOnEveryTarget) {
  const AudioBuffer mix = test::read_npy_audio(test::fixture("networks/input.npy"));
  for (const char* name : {"bs-roformer", "bs-roformer-mono", "mel-band-roformer"}) {
    const auto folder = test::fixture("networks") / name;
    const AudioBuffer expected = test::read_npy_audio(folder / "expected.npy");
    const auto network = roformer_in(folder, Precision::exact);
    for_each_simd_target([&](const std::string& target) {
      EXPECT_GT(worst_stem_db(expected, one_chunk(*network, mix)), 100) << name << " on " << target;
    });
  }
}

TEST(Roformer, MeetsTheBoundsOfTheReferenceCasesOnEveryTarget) {
  const auto cases = test::shared_path("oracle/waveform");
  SKIP_WITHOUT(cases / "bs_roformer");
  for (const char* name : {"bs_roformer", "mel_band_roformer"}) {
    const AudioBuffer expected = test::read_npy_audio(cases / name / "expected.npy");
    const AudioBuffer mix = test::read_float_wav(cases / name / "input.wav", expected.frames());
    for (const auto& [precision, bound] : {std::pair{Precision::exact, 85}, {Precision::fast, 50}}) {
      const auto network = roformer_in(cases / name, precision);
      for_each_simd_target([&](const std::string& target) {
        const double agreement =
            worst_stem_db(expected, test::separate_all(network, mix, {.split = false, .raw = true}));
        std::cout << name << ", " << name_of(precision) << ", " << target << ": " << agreement << " dB\n";
        EXPECT_GT(agreement, bound);
      });
    }
  }
}

TEST(Roformer, FastRoundsButStaysCloseToExactOnEveryTarget) {
  const RandomRoformer model(2);
  const auto exact = model.build({.precision = Precision::exact});
  const auto fast = model.build({.precision = Precision::fast});
  const AudioBuffer mix = test::noise(2, 600);
  const AudioBuffer expected = one_chunk(exact, mix);
  for_each_simd_target([&](const std::string& target) {
    const double agreement = worst_stem_db(expected, one_chunk(fast, mix));
    EXPECT_GT(agreement, 50) << target;
    EXPECT_LT(agreement, 100) << target;
  });
}

TEST(Roformer, ThreadsChangeNoBit) {
  const AudioBuffer mix = test::noise(2, 4000);
  for (const Precision precision : {Precision::exact, Precision::fast}) {
    const auto network = RandomRoformer(2).build({.precision = precision});
    EXPECT_EQ(test::max_difference(one_chunk(network, mix), one_chunk(network, mix, 5)), 0);
  }
}

TEST(Roformer, TakesAnyLengthAndKeepsSilenceSilent) {
  const auto network = RandomRoformer(1).build();
  for (const Frame frames : {1, 2, 29, 30, 64, 65, 3839}) {
    const float loudest = peak(one_chunk(network, test::noise(2, frames)));
    EXPECT_TRUE(loudest > 0 && loudest < 10) << frames;
    const AudioBuffer silent(2, frames);
    EXPECT_EQ(test::max_difference(silent, one_chunk(network, silent)), 0) << frames;
  }
}

TEST(Roformer, ReadsOnlyTheEstimatorsOfTheWantedStems) {
  RandomRoformer model(12);
  const AudioBuffer mix = test::noise(2, 1000);
  const AudioBuffer all = one_chunk(model.build(), mix);
  for (auto& [name, tensor] : model.tensors) {
    const bool is_wanted = name.starts_with("mask_estimators.1.") || name.starts_with("mask_estimators.11.");
    if (name.starts_with("mask_estimators.") && !is_wanted) tensor.values[0] = std::nanf("");
  }
  const auto network = model.build({.stems = {"stem11", "stem1"}});
  EXPECT_EQ(network.info().stems, (std::vector<std::string>{"stem1", "stem11"}));
  EXPECT_TRUE(network.info().partial);
  const AudioBuffer some = one_chunk(network, mix);
  EXPECT_EQ(
      test::max_difference(ConstAudioView(all).channel_range(2, 2), ConstAudioView(some).channel_range(0, 2)),
      0);
  EXPECT_EQ(test::max_difference(ConstAudioView(all).channel_range(22, 2),
                                 ConstAudioView(some).channel_range(2, 2)),
            0);
  EXPECT_THAT([&] { model.build(); }, test::fails_with("mask_estimators.0.", "NaN"));
}

TEST(Roformer, NamesTheRestOfTheMixAsItsMakersDo) {
  const NetworkInfo info = roformer_in(test::fixture("networks/mel-band-roformer"), Precision::exact)->info();
  EXPECT_EQ(info.stems, std::vector<std::string>{"Vocals"});
  EXPECT_EQ(info.remainder, "Instrumental");
  EXPECT_EQ(info.usual_overlap, 0.75);
  EXPECT_EQ(info.chunk_frames, 2500);
}

TEST(Roformer, LaysOutSixtyMelBandsAsLibrosaDoes) {
  std::vector<std::pair<Index, Index>> edges;
  Index bins = 0;
  for (const ColumnRun& band : roformer::mel_bands(60, 2048, 44100)) {
    edges.emplace_back(band.first, band.first + band.count - 1);
    bins += band.count;
  }
  EXPECT_EQ(bins, 1979);
  edges.erase(edges.begin() + 3, edges.end() - 2);
  EXPECT_EQ(edges, (decltype(edges){{0, 6}, {4, 9}, {7, 12}, {836, 957}, {895, 1024}}));
}

TEST(Roformer, RefusesTensorsThatDoNotMatchTheConfig) {
  const auto changed = [](auto change) {
    return [change] {
      RandomRoformer model(2);
      change(model);
      model.build();
    };
  };
  EXPECT_THAT(changed([](auto& model) { model.config.stereo = false; }), test::fails_with("3 bands", "mono"));
  EXPECT_THAT(changed([](auto& model) { model.config.stems.pop_back(); }),
              test::fails_with("2 stems", "names 1"));
  EXPECT_THAT(changed([](auto& model) { model.config.stems.emplace_back("third"); }),
              test::fails_with("mask_estimators.2", "missing"));
  EXPECT_THAT(changed([](auto& model) { model.add("layers.1.0.layers.0.0.q_norm.gamma", {32}); }),
              test::fails_with("q_norm", "no place"));
  EXPECT_THAT(changed([](auto& model) { model.add("layers.1.1.layers.0.0.to_qkv.weight", {96, 64}); }),
              test::fails_with("to_qkv.weight", "[96, 64]", "[192, 64]"));
}

TEST(RoformerImport, ReadsTheModelsOwnHopAndFindsATargetAmongEstimators) {
  const roformer::Config config =
      RandomRoformer(2).imported("dim: 64", "instruments: [a, b], target_instrument: b");
  EXPECT_EQ(config.hop, 30);
  EXPECT_EQ(config.first_estimator, 1);
  EXPECT_EQ(config.remainder, "a");
  EXPECT_TRUE(config.zero_dc);
}

TEST(RoformerImport, RefusesOtherVariantsAndOtherModelsConfigsByName) {
  const RandomRoformer plain(2);
  for (const auto& [setting, cause] : {std::pair{"dim: 384", "model.dim is 384"},
                                       {"depth: 6", "model.depth is 6"},
                                       {"heads: 8", "model.heads is 8"},
                                       {"num_stems: 1", "model.num_stems is 1"},
                                       {"stft_window_fn: hamming", "stft_window_fn"},
                                       {"stft_hop_length: 100", "the hop"}}) {
    const std::string_view text = setting;
    EXPECT_THAT([&] { plain.imported(text); }, test::fails_with(cause));
  }
  for (const auto& [tensor, title] :
       {std::pair{"layers.0.0.layers.0.0.temperature", "linear attention"},
        {"layers.0.0.layers.0.0.pope_embed.bias", "PoPE"},
        {"layers.0.0.layers.0.conv.net.0.gamma", "Conformer"},
        {"layers.1.0.layers.0.0.to_value_residual_mix.bias", "value residuals"}}) {
    RandomRoformer variant = plain;
    variant.add(tensor, {2});
    EXPECT_THAT([&] { variant.imported(""); }, test::fails_with(title, "not supported"));
  }
}

}  // namespace unbraid
