#include <sys/resource.h>

#include <csignal>

#include "tests/app/plugin/core/host.h"

namespace unbraid::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class SavedSong : public PluginTest {
 protected:
  /// Saves in the middle of the first pass, as an autosave would.
  std::string capture_and_save() {
    Host host(models_.finder(), Mode::capture);
    host.engine().set_model("better");
    host.play(song_, 1000);
    return host.engine().save(settings_);
  }

  std::unique_ptr<Host> reopen(const std::string& state) {
    auto host = std::make_unique<Host>(models_.finder());
    if (const auto settings = host->engine().restore(state)) host->controls.strips = settings->strips;
    return host;
  }

  double stem_error(Host& host) {
    return max_difference(host.bounce(song_, 1000).remix, scaled(song_, 0.3F));
  }

  AudioBuffer song_ = noise(2, 30000);
  Settings settings_{Mode::capture, {Strip{}, {}, {}, {.mute = true}}, 900, 500};
};

/// Stands in for a full disk while it lives.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : old_handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &old_);
    const rlimit limit{bytes, old_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &old_);
    std::signal(SIGXFSZ, old_handler_);
  }

 private:
  void (*old_handler_)(int);
  rlimit old_{};
};

TEST_F(SavedSong, ComesBackWithoutTheCache) {
  const std::string state = capture_and_save();
  fs::remove_all(folder_ / "cache");
  const auto host = reopen(state);
  EXPECT_EQ(host->engine().latency(), 0);
  EXPECT_LT(stem_error(*host), kNull);
  EXPECT_EQ(host->engine().save(settings_), state);
}

TEST_F(SavedSong, IsNotAlteredByADuplicateThatCapturesAgainOrClears) {
  const std::string state = capture_and_save();
  const fs::path file = fs::directory_iterator(captures_folder())->path();
  const std::string bytes = contents_of(file);
  {
    const auto duplicate = reopen(state);
    duplicate->play(noise(2, 20000, 2), 5000);
    EXPECT_NE(duplicate->engine().save(settings_), state);
    duplicate->engine().clear_capture();
  }
  EXPECT_EQ(contents_of(file), bytes);
  EXPECT_LT(stem_error(*reopen(state)), kNull);
}

TEST_F(SavedSong, HasACaptureThatWasClearedAndBroughtBack) {
  std::string state;
  {
    Host host(models_.finder(), Mode::capture);
    host.engine().set_model("better");
    host.play(song_, 1000);
    host.engine().clear_capture();
    ASSERT_TRUE(host.engine().status().clips.empty());
    ASSERT_TRUE(host.engine().status().can_undo_clear);
    host.engine().undo_clear();
    EXPECT_FALSE(host.engine().status().can_undo_clear);
    state = host.engine().save(settings_);
  }
  EXPECT_LT(stem_error(*reopen(state)), kNull);
}

TEST_F(SavedSong, SurvivesAFullDisk) {
  const std::string state = capture_and_save();
  {
    const auto host = reopen(state);
    const AudioBuffer other = noise(2, 60000, 2);
    host->controls.strips = {};
    const FileSizeLimit limit(100'000);
    EXPECT_LT(max_difference(host->bounce(other, 1000).remix, other), kNull);
    host->engine().release();
    EXPECT_THAT(host->notice(), HasSubstr("Capturing stopped"));
    EXPECT_EQ(reopen(host->engine().save(settings_))->engine().status().missing, "");
  }
  EXPECT_LT(stem_error(*reopen(state)), kNull);
}

TEST_F(SavedSong, AMissingOrDamagedCaptureGivesDryAudioAndAMessage) {
  const std::array<void (*)(const fs::path&), 3> mishaps = {
      [](const fs::path& file) { fs::remove(file); },
      [](const fs::path& file) { fs::resize_file(file, 5000); },
      [](const fs::path& file) { File::open_to_write(file).write(0, "something else"); }};
  for (const auto mishap : mishaps) {
    fs::remove_all(captures_folder());
    const std::string state = capture_and_save();
    const fs::path file = fs::directory_iterator(captures_folder())->path();
    mishap(file);
    const auto host = reopen(state);
    EXPECT_THAT(host->notice(), testing::AllOf(HasSubstr("missing"), HasSubstr(file.string())));
    EXPECT_EQ(host->engine().save(settings_), state) << "the file may come back";
    EXPECT_EQ(max_difference(host->bounce(song_, 1000).remix, song_), 0);
    EXPECT_LT(stem_error(*host), kNull);
    EXPECT_EQ(host->engine().status().missing, "");
  }
}

TEST_F(SavedSong, StateThatCannotBeReadGivesDryAudioAndIsSavedBackUnchanged) {
  const std::string good = capture_and_save();
  const auto with = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::string newer = with("\"version\":1", "\"version\":2");
  for (const std::string& state :
       {newer, good.substr(0, good.size() / 2), std::string("\0\xff binary", 9), std::string(100'000, '['),
        with("\"recording\":\"", "\"recording\":\"../"), with("\"frames\":", "\"frames\":-"),
        with("\"start\":", "\"start\":99999999999999"), with("\"capture\"", "\"other\"")}) {
    const auto host = reopen(state);
    host->controls.strips[kVocals].mute = true;
    const Frame latency = host->engine().latency();
    EXPECT_EQ(max_difference(from_frame(host->bounce(padded(song_, latency)).remix, latency), song_), 0);
    EXPECT_THAT(host->notice(), HasSubstr(state == newer ? "newer" : "cannot be read"));
    EXPECT_EQ(host->engine().save(settings_), state);
    host->engine().start_afresh();
    EXPECT_EQ(decode_state(host->engine().save(settings_)).settings, settings_);
  }
}

TEST_F(SavedSong, ADraftThatACrashLeftIsRemoved) {
  create_folders(captures_folder());
  File::open_to_write(captures_folder() / ".unbraid-0123-0.part");
  const Recording in_use({44100, 2});
  const Recording another({44100, 2});
  EXPECT_FALSE(exists(captures_folder() / ".unbraid-0123-0.part"));
  EXPECT_TRUE(exists(in_use.path()));
}

TEST_F(SavedSong, Version1StillOpens) {
  create_folders(captures_folder());
  fs::copy(fixture("plugin/v1/captures"), captures_folder());
  Host host(models_.finder());
  const Settings expected{
      Mode::capture, {Strip{.gain_db = -6.5F}, {.solo = true}, {}, {.mute = true}}, 920, 520};
  EXPECT_EQ(host.engine().restore(contents_of(fixture("plugin/v1/state.json"))), expected);

  const Status status = host.engine().status();
  EXPECT_EQ(status.model, "scnet-small");
  ASSERT_EQ(status.missing, "");
  ASSERT_EQ(status.clips.size(), 2);
  EXPECT_TRUE(status.clips[1].from_file);
  AudioBuffer audio(2, 4);
  read_clips(status.clips, 99, audio);
  EXPECT_THAT(std::vector(audio[0].begin(), audio[0].end()), testing::ElementsAre(0, 0.25F, 0.5F, 0));
  EXPECT_THAT(std::vector(audio[1].begin(), audio[1].end()), testing::ElementsAre(0, -0.25F, -0.5F, 0));
}

}  // namespace
}  // namespace unbraid::test
