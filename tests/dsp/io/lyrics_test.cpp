#include <gmock/gmock.h>

#include "dsp/io/lrc.h"
#include "dsp/io/srt.h"

namespace unbraid::test {
namespace {

using testing::ElementsAre;

TEST(Lrc, GivesAChorusEachOfItsTimesAndLeavesOutWhatIsNotSung) {
  EXPECT_THAT(parse_lrc("[ar:Someone]\r\n[offset:+500]\r\n"
                        "[00:11.00] [00:31.50]La <00:11.50> la [x2]\r\n"
                        "no time\r"
                        "  [00:02.750]First <3\n"
                        "[0:21]"),
              ElementsAre(Mark{2.25, {}, "First <3"}, Mark{10.5, {}, "La la [x2]"}, Mark{20.5, {}, ""},
                          Mark{31, {}, "La la [x2]"}));
}

TEST(Lrc, ReadsWhatItWrites) {
  const std::vector<Mark> lines{{0, {}, "Öne"}, {61.125, {}, ""}, {7200.5, {}, "[two]"}};
  EXPECT_EQ(parse_lrc(lrc_text(lines)), lines);
}

TEST(Srt, GivesCuesInOrderWithoutTheirNumbersOrStyles) {
  EXPECT_THAT(parse_srt("1\r\n00:01:02,500 --> 00:01:04,000 X1:5\r\n{\\an8}<i>Two</i>\r\n"
                        "<FONT color=\"red\">lines</font> <3\r\n"
                        "2\r\n00:00:01.25 --> 00:00:02.000\r\n99\r\n\r\n\r\n"
                        "3\r\n01:00:00,000 --> 00:00:00,000\r\na --> b"),
              ElementsAre(Mark{1.25, 2, "99"}, Mark{62.5, 64, "Two\nlines <3"}, Mark{3600, {}, "a --> b"}));
}

}  // namespace
}  // namespace unbraid::test
