#include "model/vulkan/kernels.h"

#include <gmock/gmock.h>

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstring>
#include <list>
#include <numeric>

#include "model/vulkan/resident_weights.h"
#include "tests/model/vulkan/rig.h"
#include "tests/support/signals.h"

namespace unbraid::vulkan {
namespace {

using Table = std::vector<std::vector<double>>;  // by row

/// What lies between rows, and in an output before it is written. A kernel that reads it is far out.
constexpr float kFiller = 4096;

Table random_table(Index rows, Index columns, unsigned seed, float deviation = 1) {
  const std::vector<float> values = test::random_values(rows * columns, seed, deviation);
  Table table(rows);
  for (Index at = 0; at < rows * columns; ++at)
    table[at / columns].push_back(
        static_cast<float>(Eigen::half(values[at])));  // either storage holds it exactly
  return table;
}

double logistic(double x) {
  return 1 / (1 + std::exp(-x));
}

std::vector<double> unit_row(std::vector<double> row) {
  double squares = 0;
  for (const double value : row) squares += value * value;
  for (double& value : row) value /= std::max(std::sqrt(squares), 1e-12);
  return row;
}

class Kernel : public test::OnDevice {
 protected:
  void TearDown() override {
    buffers_.clear();
    accelerator_.reset();
    OnDevice::TearDown();
  }

  const std::shared_ptr<Accelerator>& accelerator() {
    if (!accelerator_) accelerator_ = Accelerator::open(device);
    return accelerator_;
  }

  void run(FunctionRef<void(Commands&)> record) {
    accelerator()->take_turn(
        {}, [&](Commands& commands, Scratch&) { commands.run({}, [&] { record(commands); }); });
  }

  void run(const Dispatch& work) {
    run([&](Commands& commands) { commands.dispatch(work); });
  }

  /// Puts the table on the device, with its sequences interleaved and with filler on every side of each row.
  Rows place(const Table& table, Index sequences, Index width, Storage storage) {
    const Index stride = width + kQuad;
    const Index count = (std::ssize(table) + 1) * stride;
    const Rows rows{.region = make_buffer(count * bytes_of(storage), Home::device),
                    .storage = storage,
                    .sequences = sequences,
                    .length = std::ssize(table) / sequences,
                    .width = width,
                    .sequence_stride = stride,
                    .row_stride = sequences * stride,
                    .first = kQuad};
    std::vector<float> values(count, kFiller);
    for (Index row = 0; row < std::ssize(table); ++row) {
      std::fill_n(&values[start_of(rows, row)], width, 0);
      std::ranges::copy(table[row], &values[start_of(rows, row)]);
    }
    const Region staged = make_buffer(rows.region.bytes, Home::host);
    if (storage == Storage::float32) {
      std::ranges::copy(values, reinterpret_cast<float*>(staged.mapped));
    } else {
      std::ranges::transform(values, reinterpret_cast<Eigen::half*>(staged.mapped),
                             [](float value) { return Eigen::half(value); });
    }
    run([&](Commands& commands) { commands.copy(staged, rows.region); });
    return rows;
  }

  Rows place_output(Index sequences, Index length, Index width, Storage storage) {
    return place(Table(sequences * length, std::vector<double>(width, kFiller)), sequences, width, storage);
  }

  /// Each value must be right, a row's padding zero, and the filler untouched.
  void expect_rows(const Rows& rows, const Table& expected, double tolerance = 2e-5) {
    std::vector<float> values = download(rows);
    const double rounding = rows.storage == Storage::float16 ? 0x1p-11 : 0;
    for (Index row = 0; row < rows.count(); ++row) {
      for (Index column = 0; column < rows.width; ++column) {
        const double wanted = column < std::ssize(expected[row]) ? expected[row][column] : 0;
        const float value = std::exchange(values[start_of(rows, row) + column], kFiller);
        ASSERT_NEAR(value, wanted, tolerance + (tolerance + rounding) * std::abs(wanted))
            << row << ", " << column;
      }
    }
    EXPECT_EQ(std::ranges::count(values, kFiller), std::ssize(values));
  }

 private:
  static Index start_of(const Rows& rows, Index row) {
    return rows.first + row / rows.length * rows.sequence_stride + row % rows.length * rows.row_stride;
  }

  Region make_buffer(Index bytes, Home home) {
    return buffers_.emplace_back(accelerator()->device(), bytes, home).whole();
  }

  std::vector<float> download(const Rows& rows) {
    const Region staged = make_buffer(rows.region.bytes, Home::host);
    run([&](Commands& commands) { commands.copy(rows.region, staged); });
    std::vector<float> values(staged.bytes / bytes_of(rows.storage));
    if (rows.storage == Storage::float32) {
      std::memcpy(values.data(), staged.mapped, staged.bytes);
    } else {
      std::copy_n(reinterpret_cast<const Eigen::half*>(staged.mapped), values.size(), values.begin());
    }
    return values;
  }

  std::shared_ptr<Accelerator> accelerator_;
  std::list<Buffer> buffers_;
};

struct ProductShape {
  Index sequences, length, inputs, outputs;
};

class Product : public Kernel {
 protected:
  static constexpr std::array kTurns{1.0F, 0.37F, 0.011F, 0.5F, 2.0F, 0.003F};

  static Dense random_layer(Index outputs, Index inputs) {
    Dense layer{outputs, inputs, {}, test::random_values(outputs, 3)};
    for (const auto& row : random_table(outputs, inputs, 2, 2 / std::sqrt(static_cast<float>(inputs))))
      layer.weights.insert(layer.weights.end(), row.begin(), row.end());
    return layer;
  }

  static std::vector<double> sums_of(const Dense& layer, const std::vector<double>& in) {
    std::vector<double> sums(layer.bias.begin(), layer.bias.end());
    for (Index at = 0; at < layer.outputs * layer.inputs; ++at)
      sums[at / layer.inputs] += layer.weights[at] * in[at % layer.inputs];
    return sums;
  }

  /// Puts the twin's result in `out`, which holds the output's earlier values.
  static void finish_row(Finish finish, std::vector<double> sums, Index position, Index rotated,
                         std::vector<double>& out) {
    for (Index at = 0; at < std::ssize(out); ++at) {
      const double sum = sums[at];
      out[at] = finish == Finish::add ? out[at] + sum : sum;
      if (finish == Finish::gelu) out[at] = sum * (1 + std::erf(sum / std::sqrt(2.0))) / 2;
      if (finish == Finish::tanh) out[at] = std::tanh(sum);
      if (finish == Finish::glu) out[at] = sum * logistic(sums[out.size() + at]);
      if (finish == Finish::rotate && at < rotated) {
        const double angle = static_cast<float>(position) * kTurns[at / 2 % kTurns.size()];
        out[at] = sum * std::cos(angle) + (at % 2 == 0 ? -sums[at + 1] : sums[at - 1]) * std::sin(angle);
      }
    }
  }

  void compare(const ProductShape& shape, Storage from, Storage weights, Storage to, ProductOptions options) {
    SCOPED_TRACE(testing::Message() << shape.sequences * shape.length << " by " << shape.inputs << " by "
                                    << shape.outputs);
    const Index count = shape.sequences * shape.length;
    const bool is_gated = options.finish == Finish::glu;
    const Dense layer = random_layer(shape.outputs * (is_gated ? 2 : 1), shape.inputs);
    ResidentWeights resident(accelerator(), weights);
    const Matrix matrix = is_gated ? resident.add_gated(layer) : resident.add(layer);
    const Index head_width = 2 * std::ssize(kTurns);
    const Index rotated = shape.outputs * 2 / 3 / head_width * head_width;
    options.rotation = {resident.add_turns(kTurns, shape.length), head_width, rotated};

    Table in = random_table(count, shape.inputs, 1);
    std::ranges::fill(in[count / 2], 0);
    Table expected = random_table(count, shape.outputs, 4);
    const Rows out = options.finish == Finish::add
                         ? place(expected, shape.sequences, matrix.outputs, to)
                         : place_output(shape.sequences, shape.length, matrix.outputs, to);
    run(product(place(in, shape.sequences, matrix.inputs, from), matrix, out, options));
    for (Index row = 0; row < count; ++row) {
      finish_row(options.finish, sums_of(layer, options.normalised ? unit_row(in[row]) : in[row]),
                 row % shape.length, rotated, expected[row]);
    }
    expect_rows(out, expected);
  }

  /// In float32, and with the storage that a fast network gives this layer.
  void compare_all(Storage fast_from, Storage fast_to, const ProductOptions& options) {
    for (const ProductShape shape :
         {ProductShape{1, 1, 1, 1}, {3, 43, 17, 129}, {2, 64, 16, 64}, {1, 5, 130, 63}}) {
      compare(shape, Storage::float32, Storage::float32, Storage::float32, options);
      compare(shape, fast_from, Storage::float16, fast_to, options);
    }
  }
};

struct AttentionShape {
  Index sequences, length, heads, width;
};

/// `in` and the result have their heads filled out to quads.
Table attention_twin(const Table& in, const AttentionShape& shape) {
  const Index padded = round_up(shape.width, kQuad);
  const Index part = shape.heads * padded;
  Table out(in.size(), std::vector<double>(part));
  for (Index row = 0; row < std::ssize(in); ++row) {
    const auto others = std::span(in).subspan(row / shape.length * shape.length, shape.length);
    for (Index first = 0; first < part; first += padded) {
      std::vector<double> scores;
      for (const std::vector<double>& other : others) {
        const double score =
            std::inner_product(&in[row][first], &in[row][first + padded], &other[part + first], 0.0);
        scores.push_back(std::exp(score / std::sqrt(shape.width)));
      }
      const double gain =
          logistic(in[row][3 * part + first / padded]) / std::reduce(scores.begin(), scores.end());
      for (Index key = 0; key < shape.length; ++key) {
        for (Index at = first; at < first + padded; ++at)
          out[row][at] += gain * scores[key] * others[key][2 * part + at];
      }
    }
  }
  return out;
}

TEST_F(Product, Normalises) {
  compare_all(Storage::float32, Storage::float32, {.normalised = true});
}

TEST_F(Product, Rotates) {
  compare_all(Storage::float32, Storage::float16, {.normalised = true, .finish = Finish::rotate});
}

TEST_F(Product, Adds) {
  compare_all(Storage::float16, Storage::float32, {.finish = Finish::add});
}

TEST_F(Product, AppliesGelu) {
  compare_all(Storage::float32, Storage::float16, {.normalised = true, .finish = Finish::gelu});
}

TEST_F(Product, AppliesTanh) {
  compare_all(Storage::float16, Storage::float16, {.finish = Finish::tanh});
}

TEST_F(Product, Gates) {
  compare_all(Storage::float16, Storage::float32, {.finish = Finish::glu});
}

TEST_F(Kernel, HalvesSaturateAndNeverOverflow) {
  ResidentWeights resident(accelerator(), Storage::float16);
  const Matrix matrix = resident.add(Dense{2, 1, {1e9F, -1e9F}, {0, 0}});
  const Rows out = place_output(1, 1, kQuad, Storage::float16);
  run(product(place({{100}}, 1, kQuad, Storage::float32), matrix, out));
  expect_rows(out, {{65504, -65504}});
}

TEST_F(Kernel, AttendsAsItsTwinDoes) {
  const auto compare = [&](const AttentionShape& shape, Storage storage, float deviation) {
    SCOPED_TRACE(testing::Message() << shape.length << " rows, with heads of " << shape.width);
    const Index padded = round_up(shape.width, kQuad);
    const Index part = shape.heads * padded;
    Table in = random_table(shape.sequences * shape.length, 3 * part + shape.heads, 5, deviation);
    for (std::vector<double>& row : in) {
      for (Index first = 0; first < 3 * part; first += padded)
        std::fill(&row[first + shape.width], &row[first + padded], 0);
    }
    const Rows out = place_output(shape.sequences, shape.length, part, storage);
    run(attention(place(in, shape.sequences, round_up(3 * part + shape.heads, kQuad), storage), shape.heads,
                  shape.width, out));
    expect_rows(out, attention_twin(in, shape), 2e-5 * deviation * deviation);
  };
  for (const Storage storage : {Storage::float32, Storage::float16}) {
    for (const Index length : {1, 32, 65}) compare({2, length, 1, 64}, storage, 1);
    compare({1, 131, 1, 64}, storage, 7);  // scores of over 100, whose exponentials no float could hold
  }
  compare({3, 33, 5, 6}, Storage::float32, 1);
  compare({1, 63, 2, 34}, Storage::float16, 1);
}

TEST_F(Kernel, NormalisesAsItsTwinDoes) {
  for (const auto& [count, width] : {std::pair<Index, Index>{1, 1}, {17, 66}, {35, 384}}) {
    Table table = random_table(count, width, 6);
    std::ranges::fill(table[count / 2], 0);
    const std::vector<float> gains = test::random_values(width, 7);
    const Rows rows = place(table, count % 5 == 0 ? 5 : 1, round_up(width, kQuad), Storage::float32);
    ResidentWeights resident(accelerator(), Storage::float32);
    run(normalise(rows, resident.add(gains)));
    for (std::vector<double>& row : table)
      std::ranges::transform(unit_row(row), gains, row.begin(), std::multiplies());
    expect_rows(rows, table);
  }
}

TEST_F(Kernel, SkipsAsItsTwinDoes) {
  Table table = random_table(3 * 7, 68, 8);
  const Rows rows = place(table, 3, 68, Storage::float32);
  const Rows sums = place_output(3, 7, 68, Storage::float32);
  run(skip(rows, sums.region, true));
  run(skip(rows, sums.region, false));
  const auto times = [table](double factor) {
    Table scaled = table;
    for (std::vector<double>& row : scaled) {
      for (double& value : row) value *= factor;
    }
    return scaled;
  };
  expect_rows(sums, times(1 + 2));
  expect_rows(rows, times(2 + 3));
}

/// It shows that the silence of the layer in all other tests means something.
TEST_F(Kernel, TheValidationLayerSeesAMissingBarrier) {
  const Rows rows = place(random_table(1, 4, 9), 1, 4, Storage::float32);
  const Rows sums = place_output(1, 1, 4, Storage::float32);
  const auto reports_of_twice = [&](const std::function<void(Commands&)>& step) {
    run([&](Commands& commands) {
      commands.side_by_side([&] {
        step(commands);
        step(commands);
      });
    });
    return take_reports();
  };
  EXPECT_THAT(reports_of_twice([&](Commands& commands) { commands.copy(rows.region, sums.region); }),
              testing::HasSubstr("SYNC-HAZARD"));
  if (!sees_what_shaders_write()) return;
  EXPECT_THAT(reports_of_twice([&](Commands& commands) { commands.dispatch(skip(rows, sums.region, true)); }),
              testing::HasSubstr("SYNC-HAZARD"));
}

TEST(Pace, SettlesOnShortSubmissionsAtAnySpeed) {
  for (const double speed : {2e9, 5e10, 5e13}) {  // operations a second
    Pace pace;
    for (int submission = 0; submission < 20; ++submission) {
      EXPECT_LT(pace.operations() / speed, 0.3);
      pace.observe(pace.operations(), pace.operations() / speed);
    }
    EXPECT_GE(pace.operations(), std::min(speed * Pace::kTargetSeconds / 2, Pace::kMost));
    EXPECT_LE(pace.operations(), speed * Pace::kTargetSeconds);
  }
}

TEST(Pace, FallsAtOnceWhenTheDeviceSlowsAndIgnoresSmallSubmissions) {
  Pace pace;
  for (int submission = 0; submission < 20; ++submission) pace.observe(pace.operations(), 0);
  EXPECT_EQ(pace.operations(), Pace::kMost);
  pace.observe(Pace::kMost, 1);
  EXPECT_DOUBLE_EQ(pace.operations(), Pace::kMost * Pace::kTargetSeconds);
  pace.observe(1000, 0.001);
  EXPECT_DOUBLE_EQ(pace.operations(), Pace::kMost * Pace::kTargetSeconds);
}

}  // namespace
}  // namespace unbraid::vulkan
