#include <gtest/gtest.h>

#include "dsp/base/text.h"
#include "tests/conformance/relay.h"
#include "tests/conformance/tosa.h"
#include "tests/support/errors.h"

namespace unbraid::conformance {
namespace {

Array image_of_four() {
  return {{1, 1, 2, 2}, {1, 2, 3, 4}};
}

/// Doubles each of two int8 channels' sum, and adds 5.
Array run_small_tosa(const char* operation, const char* result_shape) {
  Workspace workspace;
  return run_tosa(concat(R"({regions: [{blocks: [{inputs: [x], outputs: [y], operators: [
    {op: )",
                         operation, R"(, inputs: [x, w, b], outputs: [y],
     attribute: {pad: [0, 0, 0, 0], stride: [1, 1], dilation: [1, 1], input_zp: 0, weight_zp: 0}}],
    tensors: [{name: x, shape: [1, 1, 2, 2], type: INT8}, {name: w, shape: [1, 1, 1, 2], type: INT8, data: [2, 2]},
              {name: b, shape: [1], type: INT32, data: [5, 0, 0, 0]}, {name: y, type: INT32, shape: )",
                         result_shape, "}]}]}]}"),
                  image_of_four(), workspace);
}

Array run_small_relay(const char* text) {
  Workspace workspace;
  return run_relay(text,
                   {{"%x", image_of_four()}, {"%w", {{1, 3, 1, 1}, {1, 1, 1}}}, {"%v", {{3}, {1, 1, 1}}}},
                   workspace);
}

}  // namespace

TEST(TosaReader, NamesTheLineOfWhatItCannotRun) {
  EXPECT_EQ(run_small_tosa("CONV2D", "[1, 1, 2, 1]").values, (std::vector<double>{11, 19}));
  EXPECT_THAT([] { run_small_tosa("CONV3D", "[1, 1, 2, 1]"); },
              test::fails_with("line 2", "unknown operation CONV3D"));
  EXPECT_THAT([] { run_small_tosa("CONV2D", "[1, 1, 3, 1]"); }, test::fails_with("line 2", "[1, 1, 2, 1]"));
}

TEST(RelayReader, NamesTheLineOfWhatItCannotRun) {
  EXPECT_EQ(run_small_relay("%0 = add(%x, %x);\nnn.conv2d(%0, %x)").values, std::vector<double>{60});
  EXPECT_THAT([] { run_small_relay("%0 = add(%x, %x);\n\nnn.softmax(%0)"); },
              test::fails_with("line 3", "unknown operation nn.softmax"));
  EXPECT_THAT([] { run_small_relay("nn.conv2d(%x, %w)"); }, test::fails_with("line 1", "[1, 3, 1, 1]"));
  EXPECT_THAT([] { run_small_relay("add(%x, %v)"); }, test::fails_with("line 1", "does not fit"));
  EXPECT_THAT([] { run_small_relay("add(%x, %y)"); }, test::fails_with("line 1", "%y has no value"));
}

}  // namespace unbraid::conformance
