#include "app/plugin/juce/processor.h"

#include <gmock/gmock.h>

#include "app/plugin/core/exports.h"
#include "app/plugin/juce/audio_files.h"
#include "tests/support/eventually.h"
#include "tests/support/files.h"
#include "tests/support/realtime_guard.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using namespace plugin;
using plugin::Mode;  // and not that of a key
using testing::HasSubstr;

constexpr int kRate = 44100;

class JuceProcessor : public testing::Test {
 protected:
  JuceProcessor() { processor_.prepareToPlay(kRate, 512); }

  fs::path write_wav(const std::string& name, const AudioBuffer& audio) const {
    BufferSource source(audio, kRate);
    AtomicFile file(folder_ / name);
    write_bwf(source, 0, file, [](double) {}, {});
    file.commit();
    return file.destination();
  }

  /// Waits for the job, and returns what it tells the user.
  std::string outcome() {
    Job& job = processor_.actions().job();
    EXPECT_TRUE(eventually([&] { return !job.is_running(); }));
    return job.notice().value_or(Notice()).text;
  }

  std::string place(const fs::path& file, Frame position) {
    processor_.parameters().choose_mode(Mode::capture);
    processor_.prepareToPlay(kRate, 512);
    processor_.actions().place_file(file, position);
    return outcome();
  }

  TemporaryFolder folder_;
  ScopedVariable data_{"XDG_DATA_HOME", folder_ / "data"};
  juce::ScopedJuceInitialiser_GUI juce_;
  Processor processor_;
};

TEST_F(JuceProcessor, ReportsItsLatencyBeforeItIsPrepared) {
  EXPECT_EQ(Processor().getLatencySamples(), 16383);
}

TEST_F(JuceProcessor, KeepsTheIdsThatSongsReferTo) {
  std::vector<std::string> ids;
  for (auto* parameter : processor_.getParameters()) {
    ids.push_back(
        dynamic_cast<juce::HostedAudioProcessorParameter&>(*parameter).getParameterID().toStdString());
  }
  EXPECT_THAT(ids, testing::ElementsAre("drums_gain", "drums_mute", "drums_solo", "bass_gain", "bass_mute",
                                        "bass_solo", "other_gain", "other_mute", "other_solo", "vocals_gain",
                                        "vocals_mute", "vocals_solo", "mode"));
  EXPECT_EQ(processor_.parameters().strips(), StemStrips());
}

TEST_F(JuceProcessor, TheCallbackNeitherAllocatesNorLocksInEitherMode) {
  juce::AudioBuffer<float> buffer(10, 512);
  juce::MidiBuffer midi;
  ASSERT_TRUE(processor_.enableAllBuses());
  for (const Mode mode : {Mode::live, Mode::capture, Mode::live}) {
    processor_.parameters().choose_mode(mode);
    buffer.clear();
    const RealtimeGuard guard;
    processor_.processBlock(buffer, midi);
    processor_.reset();
    processor_.processBlockBypassed(buffer, midi);
    const long violations = guard.violations();
    EXPECT_EQ(violations, 0);
  }
}

TEST_F(JuceProcessor, AMonoTrackWithOneStemBusGetsTheRightChannels) {
  using Set = juce::AudioChannelSet;
  juce::AudioProcessor::BusesLayout layout{{Set::mono()},
                                           {Set::stereo(), Set(), Set(), Set::stereo(), Set()}};
  ASSERT_TRUE(processor_.setBusesLayout(layout));
  processor_.parameters().choose_mode(Mode::capture);
  processor_.prepareToPlay(kRate, 512);
  juce::AudioBuffer<float> buffer(4, 1);
  for (int channel = 0; channel < 4; ++channel) buffer.setSample(channel, 0, channel == 0 ? 0.5F : 9);
  juce::MidiBuffer midi;
  processor_.processBlock(buffer, midi);
  for (int channel = 0; channel < 4; ++channel) EXPECT_EQ(buffer.getSample(channel, 0), 0.5F);

  layout.inputBuses.set(0, Set::create5point1());
  EXPECT_FALSE(processor_.checkBusesLayoutSupported(layout));
}

TEST_F(JuceProcessor, StateCarriesTheParametersAndTheLatency) {
  *processor_.parameters().stem(1).gain = -6.5F;
  *processor_.parameters().stem(3).mute = true;
  processor_.parameters().choose_mode(Mode::capture);
  juce::MemoryBlock state;
  processor_.getStateInformation(state);
  Processor reopened;
  reopened.setStateInformation(state.getData(), static_cast<int>(state.getSize()));
  EXPECT_EQ(reopened.parameters().strips(), (StemStrips{Strip{}, {.gain_db = -6.5F}, {}, {.mute = true}}));
  EXPECT_EQ(reopened.getLatencySamples(), 0);
}

TEST_F(JuceProcessor, ExportsStemsThatSumToAFileAndKnowTheirPlace) {
  constexpr Frame kPosition = (Frame{1} << 32) + 7;
  const AudioBuffer song = noise(2, 20000);
  EXPECT_THAT(place(write_wav("Motörhead 曲.mp3", song), kPosition), HasSubstr("Placed Motörhead 曲.mp3"));
  for (const char* name : {"Unbraid stems", "Unbraid stems 2"}) {
    processor_.actions().export_stems(folder_.path());
    ASSERT_EQ(outcome(), "Exported to " + (folder_ / name).string());
  }
  AudioBuffer sum(2, song.frames());
  for (const std::string_view stem : kStemNames) {
    const fs::path file = folder_ / "Unbraid stems" / (std::string(stem) + ".wav");
    const AudioBuffer audio = open_plain_audio(file)->read_all();
    ASSERT_EQ(audio.frames(), song.frames());
    add(audio, sum);
    // The timestamp lies 338 bytes into the chunk's data, by EBU Tech 3285.
    const std::string bytes = contents_of(file);
    Frame timestamp = 0;
    std::memcpy(&timestamp, &bytes.at(bytes.find("bext") + 8 + 338), sizeof timestamp);
    EXPECT_EQ(timestamp, kPosition);
  }
  EXPECT_LT(max_difference(sum, song), 1e-5);
}

TEST_F(JuceProcessor, AFileToDragIsWrittenOnceAmongTheUsersData) {
  place(write_wav("song.wav", noise(1, 9000)), 0);
  EXPECT_EQ(processor_.actions().file_to_drag(3), std::nullopt);
  EXPECT_THAT(outcome(), HasSubstr("vocals.wav is ready"));
  const fs::path file = processor_.actions().file_to_drag(3).value();
  EXPECT_THAT(file.string(), testing::StartsWith(folder_ / "data"));
  EXPECT_TRUE(is_handed_out(file));
  EXPECT_EQ(open_plain_audio(file)->shape(), (AudioShape{kRate, 2, 9000}));
}

TEST_F(JuceProcessor, AnMp3OrAacFileIsPlacedWithoutItsEncodersPadding) {
  SKIP_WITHOUT(shared_path("audio/formats/gapless"));
  for (const char* name : {"sintel_1.mp3", "sintel_1.mp4"}) {
    processor_.engine().clear_capture();
    ASSERT_THAT(place(shared_path("audio/formats/gapless") / name, 100), HasSubstr("Placed"));
    EXPECT_EQ(extent(processor_.engine().status().clips), (FrameRange{100, 100 + 285696}));
  }
}

TEST_F(JuceProcessor, ABadFileIsNamedAndChangesNothing) {
  write_file_atomically(folder_ / "notes.wav", "not audio");
  for (const char* name : {"notes.wav", "absent.wav", "data"})
    EXPECT_THAT(place(folder_ / name, 0), HasSubstr(name));
  EXPECT_THAT(processor_.engine().status().clips, testing::IsEmpty());
  processor_.actions().export_stems(folder_.path());
  EXPECT_THAT(outcome(), HasSubstr("Nothing has been captured"));
}

TEST_F(JuceProcessor, ADownloadThatFailsSaysWhyAndKeepsTheModel) {
  processor_.actions().download_model("scnet-small");
  EXPECT_THAT(outcome(), HasSubstr("offline"));
  EXPECT_EQ(processor_.engine().status().model, "builtin");
}

}  // namespace
}  // namespace unbraid::test
