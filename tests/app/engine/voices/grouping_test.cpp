#include "app/engine/voices/grouping.h"

#include <gmock/gmock.h>

#include <map>

#include "tests/support/signals.h"

namespace unbraid::test {
namespace {

constexpr Index kValues = 64;

/// Each letter is five windows of that voice. The result names the voices in the order that they come in.
std::string grouped(const std::string& turns, std::optional<int> count = std::nullopt) {
  constexpr Index kWindowsPerLetter = 5;
  std::vector<float> vectors = random_values(std::ssize(turns) * kWindowsPerLetter * kValues, 1, 0.7F);
  for (Index window = 0; window < std::ssize(turns) * kWindowsPerLetter; ++window) {
    const std::vector<float> voice = random_values(kValues, turns[window / kWindowsPerLetter]);
    for (Index value = 0; value < kValues; ++value) vectors[window * kValues + value] += voice[value];
  }
  const std::vector<int> groups = voices::group_windows(vectors, kValues, count);
  std::map<int, char> letters;
  std::string found;
  for (std::size_t window = kWindowsPerLetter / 2; window < groups.size(); window += kWindowsPerLetter)
    found += letters.emplace(groups[window], static_cast<char>('a' + letters.size())).first->second;
  return found;
}

TEST(Grouping, CountsTheVoices) {
  for (const std::string turns : {"a", "aaaaaaaa", "aabbaabb", "aaaaaaaaaaaaaabb", "aabbccaaddccbb"})
    EXPECT_EQ(grouped(turns), turns);
}

TEST(Grouping, KeepsToAGivenCount) {
  EXPECT_EQ(grouped("aabbaabb", 1), "aaaaaaaa");
  EXPECT_EQ(grouped("aaaaaaab", 2), "aaaaaaab");
}

TEST(Grouping, OneWindowIsOneVoiceWhateverTheCount) {
  EXPECT_THAT(voices::group_windows(random_values(kValues, 1), kValues, 3), testing::ElementsAre(0));
}

}  // namespace
}  // namespace unbraid::test
