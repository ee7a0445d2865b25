#pragma once

#include <gmock/gmock.h>

#include <string>

#include "dsp/base/error.h"

namespace unbraid::test {

/// For EXPECT_THAT on a callable: it throws an Error whose message holds each of `parts`.
template <class... Parts>
auto fails_with(const Parts&... parts) {
  return testing::ThrowsMessage<Error>(testing::AllOf(testing::HasSubstr(std::string(parts))...));
}

}  // namespace unbraid::test
