#include "app/engine/voices/style_vector.h"

#include <gtest/gtest.h>

#include "dsp/os/atomic_file.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace unbraid::test {
namespace {

using voices::StyleVector;

StyleVector sample_vector() {
  return {"builtin", "0123", {3, -4, 0, 0}};
}

TEST(StyleVector, OpensAndWritesVersionOne) {
  EXPECT_EQ(voices::load_vector(fixture("voices/version-1.npy")), sample_vector());
  const TemporaryFolder folder;
  voices::save_vector(folder / "voice.npy", sample_vector());
  EXPECT_EQ(contents_of(folder / "voice.npy"), contents_of(fixture("voices/version-1.npy")));
}

TEST(StyleVector, NamesWhatIsWrongWithAFile) {
  const TemporaryFolder folder;
  const std::string whole = contents_of(fixture("voices/version-1.npy"));
  const auto load = [&](const std::string& bytes) {
    write_file_atomically(folder / "voice.npy", bytes);
    voices::load_vector(folder / "voice.npy");
  };
  for (std::size_t length = 0; length < whole.size(); ++length)
    EXPECT_THAT([&] { load(whole.substr(0, length)); }, fails_with("voice.npy: ")) << length;
  EXPECT_THAT([&] { load(contents_of(fixture("networks/mel.npy"))); }, fails_with("encoder is unknown"));
  EXPECT_THAT([&] { load(std::string(whole).replace(whole.find("voice 1"), 7, "voice 2")); },
              fails_with("format 2", "newer"));
}

TEST(StyleVector, IsComparedOnlyWithinOneEncoder) {
  EXPECT_DOUBLE_EQ(voices::similarity(sample_vector(), {"renamed", "0123", {2, 0, 0, 0}}), 0.6);
  const StyleVector retrained{"builtin", "4567", {3, -4, 0, 0}};
  EXPECT_THAT([&] { voices::similarity(sample_vector(), retrained); }, fails_with("other weights"));
}

}  // namespace
}  // namespace unbraid::test
