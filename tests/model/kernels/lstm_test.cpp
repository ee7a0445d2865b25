#include <gtest/gtest.h>

#include "model/kernels/simd_targets.h"
#include "tests/model/kernels/twins.h"
#include "tests/support/signals.h"

namespace unbraid {
namespace {

struct LstmCase {
  static constexpr Index kSteps = 9;
  Index sequences;
  Index inputs;
  Index units;
  std::vector<float> values = test::random_values(sequences * kSteps * inputs, 1);
  std::vector<float> from_input = test::random_values(4 * units * inputs, 2, 0.3F);
  std::vector<float> from_hidden = test::random_values(4 * units * units, 3, 0.2F);
  std::vector<float> bias = test::random_values(4 * units, 4);

  ConstTensorView in() const { return ConstTensorView::dense(values.data(), sequences, kSteps, inputs); }
  LstmWeights weights() const {
    return {
        {from_input.data(), 4 * units, inputs, inputs}, {from_hidden.data(), 4 * units, units, units}, bias};
  }

  /// With `steps_a_call` under kSteps, the state is carried from call to call.
  std::vector<float> run(Precision precision, bool reverse, int threads, Index steps_a_call = kSteps) const {
    const Lstm lstm(weights(), precision);
    const std::vector<float> ones(inputs, 1);
    const std::vector<float> zeros(inputs);
    std::vector<float> state(sequences * lstm.state_size());
    const MatrixView carried{steps_a_call < kSteps ? state.data() : nullptr, sequences, lstm.state_size(),
                             lstm.state_size()};
    std::vector<float> result(sequences * kSteps * units);
    const auto out = TensorView::dense(result.data(), sequences, kSteps, units);
    ThreadPool pool(threads);
    Workspace workspace({&pool});
    for (Index step = 0; step < kSteps; step += steps_a_call) {
      const LstmPass pass{&lstm,
                          in().column_range(step, steps_a_call),
                          {ones.data(), zeros.data()},
                          out.column_range(step, steps_a_call),
                          reverse,
                          carried};
      run_lstms({&pass, 1}, workspace);
    }
    return result;
  }
};

}  // namespace

TEST(Lstm, AgreesWithItsTwinInBothDirections) {
  for (const LstmCase& c : {LstmCase{1, 3, 5}, LstmCase{13, 16, 16}, LstmCase{67, 21, 40}}) {
    for (const bool reverse : {false, true}) {
      const std::vector<float> expected = twin::lstm(c.in(), c.weights(), reverse);
      for_each_simd_target([&](const std::string& target) {
        EXPECT_GT(test::agreement_db(expected, c.run(Precision::exact, reverse, 2)), 110)
            << c.units << " on " << target;
        EXPECT_GT(test::agreement_db(expected, c.run(Precision::fast, reverse, 2)), 60)
            << c.units << " on " << target;
      });
    }
  }
}

TEST(Lstm, GivesTheSameBitsWhateverTheThreadsOrTheCalls) {
  const LstmCase c{67, 21, 40};
  for (const Precision precision : {Precision::exact, Precision::fast}) {
    EXPECT_EQ(c.run(precision, false, 1), c.run(precision, false, 5));
    EXPECT_EQ(c.run(precision, false, 1), c.run(precision, false, 2, 3));
  }
}

}  // namespace unbraid
