#include "dsp/os/sha256.h"

#include <gtest/gtest.h>

#include "dsp/base/content_hash.h"

namespace unbraid {

TEST(Sha256, GivesTheStandardsExampleFromPieces) {
  Sha256 hash;
  for (const std::string_view piece : {"a", "bc"}) hash.add(std::as_bytes(std::span(piece)));
  EXPECT_EQ(to_hex(hash.finish()), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace unbraid
