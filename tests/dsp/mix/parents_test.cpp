#include <gmock/gmock.h>

#include "dsp/mix/edited_stems.h"
#include "dsp/mix/presets.h"
#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

/// Its leaves are Drums, lead and backing.
StemLayout band_with_parts() {
  return StemLayout(std::vector<Stem>{{"Drums", Role::drums},
                                      {"Vocals", Role::vocals},
                                      {"lead", Role::vocals, "Vocals"},
                                      {"backing", Role::vocals, "Vocals"}});
}

std::vector<std::string> heard_with(const Strips& strips) {
  std::vector<std::string> heard = band_with_parts().ids();
  std::erase_if(heard, [&](const std::string& stem) {
    return !Arrangement{.strips = strips}.is_heard(stem, band_with_parts());
  });
  return heard;
}

/// The middle sample of each leaf, from stems that are 1, 2 and 4 throughout.
std::vector<float> levels_after(const std::vector<Edit>& edits, const Singers& singers = {}) {
  AudioBuffer stems(3, 9000);
  for (int leaf = 0; leaf < 3; ++leaf) std::ranges::fill(stems[leaf], static_cast<float>(1 << leaf));
  BufferSource source(stems, 44100);
  const AudioBuffer edited = EditedStems(source, band_with_parts(), edits, singers).read_all();
  return {edited[0][4500], edited[1][4500], edited[2][4500]};
}

TEST(Parents, AStripReachesEveryPartWhateverItsCase) {
  EXPECT_THAT(heard_with({{"vocals", {.mute = true}}}), ElementsAre("Drums"));
  EXPECT_THAT(heard_with({{"vocals", {.solo = true}}, {"backing", {.mute = true}}}),
              ElementsAre("Vocals", "lead"));
  EXPECT_THAT(heard_with({{"vocals", {.mute = true}}, {"backing", {.solo = true}}}),
              ElementsAre("Vocals", "backing"));
  const Arrangement levels{
      .strips = {{"vocals", {.gain_db = -6, .pan = 0.75F}}, {"lead", {.gain_db = 2, .pan = 0.5F}}}};
  EXPECT_THAT(levels.strips_for(band_with_parts()),
              ElementsAre(Strip{}, Strip{.gain_db = -4, .pan = 1}, Strip{.gain_db = -6, .pan = 0.75F}));
  const Arrangement off{.strips = {{"vocals", {.gain_db = kMinGainDb}}, {"lead", {.gain_db = 12}}}};
  EXPECT_EQ(gain_from_db(off.strips_for(band_with_parts())[1].gain_db), 0);
}

TEST(Parents, AStemAloneKeepsTheBalanceOfItsParts) {
  const Arrangement mix{
      .strips = {{"drums", {.solo = true}}, {"vocals", {.mute = true}}, {"backing", {.mute = true}}}};
  EXPECT_THAT(heard_with(mix.strips_with_only("Vocals", band_with_parts())), ElementsAre("Vocals", "lead"));
  EXPECT_THAT(heard_with(mix.strips_with_only("backing", band_with_parts())),
              ElementsAre("Vocals", "backing"));
}

TEST(Parents, RepairsOutliveASplit) {
  const FrameRange all{0, 9000};
  EXPECT_THAT(levels_after({{Edit::Kind::silence, {"vocals", all}}}), ElementsAre(1, 0, 0));
  EXPECT_THAT(levels_after({{.kind = Edit::Kind::move, .selection = {"drums", all}, .target = "vocals"}}),
              ElementsAre(0, 3, 4));
  EXPECT_THAT(levels_after({{.kind = Edit::Kind::move, .selection = {"vocals", all}, .target = "backing"}}),
              ElementsAre(1, 0, 6));
  EXPECT_THAT(levels_after({}, {.people = {{"A", true}}, .turns = {{all, 0}}}), ElementsAre(1, 0, 0));
}

TEST(Parents, PresetsGoByRole) {
  EXPECT_EQ(parse_mix("karaoke", band_with_parts()).strips, (Strips{{"Vocals", {.mute = true}}}));
  EXPECT_EQ(parse_mix("no-lead", band_with_parts()).strips, (Strips{{"lead", {.mute = true}}}));
  const std::vector<std::string> two_voices{"Lead Vocals", "piano", "back-vocal"};
  EXPECT_THAT(parse_mix("acapella", two_voices).strips,
              ElementsAre(testing::Key("Lead Vocals"), testing::Key("back-vocal")));
}

}  // namespace
}  // namespace unbraid::test
