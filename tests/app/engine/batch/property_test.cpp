#include <rapidcheck.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "app/engine/export/export.h"
#include "app/engine/export/name_template.h"
#include "tests/app/engine/batch/batch_fixture.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;

/// Seeded, so that a failure repeats.
template <class Property>
void check_property(int cases, Property property) {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = cases;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << message.str();
}

/// From `lowest` to `highest`, all equally likely from the first case on.
int any_between(int lowest, int highest) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
}

template <class Value>
Value any_of(const std::vector<Value>& values) {
  return values[any_between(0, static_cast<int>(values.size()) - 1)];
}

std::string any_text_of(const std::vector<std::string>& pieces, int most) {
  std::string text;
  for (int count = any_between(0, most); count > 0; --count) text += any_of(pieces);
  return text;
}

Frame any_length() {
  return any_of<Frame>({1, 2, 255, 16383, 16384, 16385, 32769, any_between(1, 3000), any_between(1, 50'000)});
}

TEST(BatchProperty, FloatStemsHaveTheInputsShapeAndSumToIt) {
  check_property(30, [] {
    BatchBench bench;
    const int rate = any_of<int>({8000, 22050, 44100, 48000, 96000, 384000});
    const AudioBuffer audio =
        noise(any_between(1, 2), any_length(), any_between(0, 999), any_of<float>({1e-4F, 0.1F, 1}));
    bench.options.output.two_stems = any_of<std::string>({"", "bass"});
    bench.run({write_audio(bench.folder / "a.wav", audio, rate)});
    const auto outputs = bench.events_of(BatchEvent::Kind::done).at(0).outputs;
    RC_ASSERT(probe_audio(outputs.back()).rate == rate);
    RC_ASSERT(max_difference(sum_of_files(outputs), audio) < 1e-5);  // -100 dBFS
  });
}

TEST(BatchProperty, EveryFormatHasTheLengthOfTheRange) {
  check_property(48, [] {
    BatchBench bench;
    const int rate = any_of<int>({8000, 32000, 44100, 48000, 96000});
    const Frame frames = any_length();
    const Frame skipped = any_between(0, static_cast<int>(frames) - 1);
    const auto format = any_of<AudioFormat>({kAudioFormats.begin(), kAudioFormats.end()});
    bench.options.excerpt.start = static_cast<double>(skipped) / rate;
    bench.options.output = {
        .format = format, .mp3_preset = 7, .mix_title = format == AudioFormat::stem ? "" : "Mix"};
    bench.run({write_audio(bench.folder / "a.wav", glide(any_between(1, 2), frames, rate), rate)});
    const fs::path output = bench.events_of(BatchEvent::Kind::done).at(0).outputs.at(0);
    RC_LOG() << output << " at " << rate;
    RC_ASSERT(read_audio(output).frames() == ceil_div((frames - skipped) * nearest_rate(format, rate), rate));
  });
}

TEST(BatchProperty, ANameStaysInsideItsFolderAndNumbersKeepNamesApart) {
  check_property(500, [] {
    const std::vector<std::string> hostile{
        ".", "..", "/", "\\", " ", "\n", "\x1b[0m", "\xc2\x9b", "曲", "{stem}", std::string(200, 'x')};
    const std::string pattern =
        "a" + any_text_of({"{track}", "{title}", "{artist}", "{ext}", "/{album}", "/b", ".", " "}, 6);
    NameValues values{{NameField::ext, "wav"}};
    for (const NameField field : {NameField::track, NameField::title, NameField::artist, NameField::album}) {
      values[field] = any_text_of(hostile, 4);
    }
    const NameTemplate parsed = parse_name_template(pattern);
    std::set<fs::path> paths;
    for (const int number : {1, 2, 3, 100}) {
      const fs::path path = parsed.expand(values, number);
      RC_ASSERT(paths.insert(path).second);
      RC_ASSERT(std::distance(path.begin(), path.end()) == std::ranges::count(pattern, '/') + 1);
      for (const std::string name : path) {
        RC_ASSERT(name != ".." && name != "/" && !name.empty() && name.size() <= kMaxNameBytes);
        RC_ASSERT(name.find_first_of("\n\x1b") == std::string::npos &&
                  name.find("\xc2\x9b") == std::string::npos);
      }
    }
  });
}

TEST(BatchProperty, EverySongGetsFilesOfItsOwnAndASecondRunSkipsThemAll) {
  check_property(20, [] {
    BatchBench bench;
    bench.options.output = {.stems = {"vocals"}, .name_template = any_of<std::string>({"", "{stem}.{ext}"})};
    BatchBench::Paths inputs;
    for (int count = any_between(1, 6); count > 0; --count) {
      const auto name = any_of<std::string>({"01.wav", "01.wave", "01 (2).wav", "02.wav"});
      inputs.push_back(bench.song(fs::path(std::to_string(count)) / name, any_between(1, 4)));
    }
    RC_ASSERT(bench.run(inputs).done == std::ssize(inputs));
    const auto written = hashes_under(bench.out);
    RC_ASSERT(written.size() == inputs.size());
    std::ranges::rotate(inputs, inputs.begin() + any_between(0, static_cast<int>(inputs.size()) - 1));
    RC_ASSERT(bench.run(inputs).skipped == std::ssize(inputs));
    RC_ASSERT(hashes_under(bench.out) == written);
  });
}

}  // namespace
}  // namespace unbraid::test
