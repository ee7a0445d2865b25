#include "dsp/base/quantities.h"

#include <gtest/gtest.h>

namespace unbraid {

TEST(Clock, ReadsWhatItWritesAndWhatPeopleType) {
  EXPECT_EQ(clock_text(59.9996, 3), "1:00.000");
  EXPECT_EQ(clock_text(3725.25, 1), "1:02:05.3");
  EXPECT_EQ(clock_text(-5), "-0:05");
  EXPECT_EQ(parse_clock("1:02:05.25"), 3725.25);
  EXPECT_EQ(parse_clock(" 1:30,5 "), 90.5);
  EXPECT_EQ(parse_clock("75"), 75);
  for (const char* const text :
       {"", " ", "-3", "1:", "1:60", "1.5:00", "soon", "nan", "inf", "1e9", "1:2:3:4"})
    EXPECT_FALSE(parse_clock(text)) << text;
}

TEST(Sizes, KeepThreeDigits) {
  EXPECT_EQ(size_text(42'434'986), "42.4 MB");
  EXPECT_EQ(size_text(771'390'526), "771 MB");
  EXPECT_EQ(size_text(999'600'000), "1.0 GB");
}

}  // namespace unbraid
