#include "dsp/base/text.h"

#include <gtest/gtest.h>

#include "dsp/base/content_hash.h"

namespace unbraid {

TEST(Text, JoinsStringsAndNumbers) {
  EXPECT_EQ(concat("a", 1, ' ', 0.25, std::string("b")), "a1 0.25b");
  EXPECT_EQ(join(std::array{1, 2, 3}, ", "), "1, 2, 3");
  EXPECT_EQ(fixed(-1.256, 2), "-1.26");
}

TEST(Text, PrintableKeepsLettersAndEscapesControls) {
  EXPECT_EQ(printable("Motörhead 曲 🎸"), "Motörhead 曲 🎸");
  EXPECT_EQ(printable("a\x1b[2J\n"), "a\\x1b[2J\\x0a");
  EXPECT_EQ(printable("\xc2\x9b"), "\\xc2\\x9b");
  EXPECT_EQ(printable("Mot\xf6r\xe6"), "Mot\\xf6r\\xe6");
}

TEST(ContentHash, IsXxh3AndIgnoresHowBytesAreCut) {
  EXPECT_EQ(ContentHash().hex(), "99aa06d3014798d86001c324468d497f");
  EXPECT_EQ(ContentHash().add("un").add("braid").hex(), ContentHash().add("unbraid").hex());
}

}  // namespace unbraid
