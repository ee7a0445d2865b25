#include "model/vulkan/roformer_pass.h"

#include <algorithm>

namespace unbraid::vulkan {
namespace {

/// The tokens that go through a transformer together. They make 400 to 1,600 groups for each product, which
/// fills a large card, and their hidden values take about 100 MB.
constexpr Index kSlabTokens = 16384;

Index widest_hidden_row(const RoformerWeights& weights) {
  Index width = 0;
  for (const LayerWeights& layer : weights.layers) {
    for (const TransformerWeights* const transformer : {&layer.along_time, &layer.across_bands}) {
      for (const BlockWeights& block : transformer->blocks)
        width = std::max({width, block.to_heads.outputs, block.widen.outputs});
    }
  }
  for (const std::vector<Perceptron>& estimator : weights.estimators) {
    for (const Perceptron& layers : estimator) {
      for (const Matrix& layer : std::span(layers).first(layers.size() - 1))
        width = std::max(width, layer.outputs);
    }
  }
  return width;
}

/// One chunk's way through the network. All that is divided by band has each band's rows together, at an
/// offset that can be bound, so that the bands' own layers can run side by side.
class Pass {
 public:
  Pass(const RoformerWeights& weights, Index columns, Commands& commands, Scratch& scratch)
      : weights_(weights),
        device_(weights.resident.accelerator().device()),
        commands_(commands),
        storage_(weights.resident.storage()),
        columns_(columns),
        bands_(std::ssize(weights.bands)),
        hidden_row_bytes_(widest_hidden_row(weights) * bytes_of(storage_)) {
    for (const Matrix& layer : weights.split)
      band_offsets_.push_back(band_offsets_.back() + float_band_bytes(layer.inputs));
    const Index banded_bytes = std::ssize(weights.estimators) * band_offsets_.back();
    transfer_ = scratch.transfer.reserve(banded_bytes);
    banded_ = scratch.bands.reserve(banded_bytes);

    const Index channels = weights.split.front().outputs;
    const Index band_bytes = float_band_bytes(channels);
    tokens_ = {.region = scratch.tokens.reserve(bands_ * band_bytes),
               .sequences = bands_,
               .length = columns,
               .width = channels,
               .sequence_stride = band_bytes / bytes_of(Storage::float32),
               .row_stride = channels};
    if (weights.skip_connection) earlier_ = scratch.earlier_tokens.reserve(tokens_.region.bytes);

    const Index hidden_bytes = std::max(slab_of(tokens_) * device_.aligned(columns * hidden_row_bytes_),
                                        slab_of(tokens_.transposed()) * bands_ * hidden_row_bytes_);
    hidden_ = {scratch.hidden[0].reserve(hidden_bytes), scratch.hidden[1].reserve(hidden_bytes)};
  }

  void run(ConstMatrixView spectrum, TensorView masks, const std::stop_token& stop) {
    stage_spectrum(spectrum);
    commands_.run(stop, [&] {
      commands_.copy(transfer_.part(0, band_offsets_.back()), banded_.part(0, band_offsets_.back()));
      split_bands();
      for (const LayerWeights& layer : weights_.layers) {
        const Index number = &layer - weights_.layers.data();
        if (weights_.skip_connection && number > 0) commands_.dispatch(skip(tokens_, earlier_, number == 1));
        transform(layer.along_time, tokens_);
        transform(layer.across_bands, tokens_.transposed());
      }
      for (Index stem = 0; stem < masks.height; ++stem) estimate(stem);
      commands_.copy(banded_, transfer_);
    });
    for (Index stem = 0; stem < masks.height; ++stem) collect_masks(stem, masks.row(stem));
  }

 private:
  Index float_band_bytes(Index width) const {
    return device_.aligned(columns_ * width * bytes_of(Storage::float32));
  }

  /// One band of the spectrum, which lies where the first stem's masks will, or of a stem's masks.
  Rows band_in(const Region& all, Index stem, Index band) const {
    const Index width = weights_.split[band].inputs;
    const Region own = all.part(stem * band_offsets_.back() + band_offsets_[band], float_band_bytes(width));
    return Rows::dense(own, Storage::float32, 1, columns_, width);
  }

  Rows tokens_of(Index band) const {
    const Index bytes = float_band_bytes(tokens_.width);
    return Rows::dense(tokens_.region.part(band * bytes, bytes), Storage::float32, 1, columns_,
                       tokens_.width);
  }

  /// How many of the sequences go together. The slabs are about equal, so that the last is not too small.
  Index slab_of(const Rows& tokens) const {
    const Index bindable = device_.limits().maxStorageBufferRange / hidden_row_bytes_;
    const Index most = std::max<Index>(std::min(kSlabTokens, bindable) / tokens.length, 1);
    return ceil_div(tokens.sequences, ceil_div(tokens.sequences, most));
  }

  void stage_spectrum(ConstMatrixView spectrum) const {
    for (Index band = 0; band < bands_; ++band) {
      const ColumnRun run = weights_.bands[band];
      const Rows staged = band_in(transfer_, 0, band);
      for (Index column = 0; column < columns_; ++column) {
        float* const row = reinterpret_cast<float*>(staged.region.mapped) + column * staged.width;
        std::copy_n(spectrum[column] + run.first, run.count, row);
        std::fill(row + run.count, row + staged.width, 0.0F);
      }
    }
  }

  void split_bands() {
    commands_.side_by_side([&] {
      for (Index band = 0; band < bands_; ++band) {
        commands_.dispatch(
            product(band_in(banded_, 0, band), weights_.split[band], tokens_of(band), {.normalised = true}));
      }
    });
  }

  void run_block(const BlockWeights& block, const Region& turns, const Rows& tokens) {
    const auto hidden = [&](std::size_t buffer, Index width) {
      return Rows::dense(hidden_[buffer], storage_, tokens.sequences, tokens.length, width);
    };
    const Rows projected = hidden(0, block.to_heads.outputs);
    const Rows attended = hidden(1, block.from_heads.inputs);
    const Rows widened = hidden(0, block.widen.outputs);
    const Rotation queries_and_keys{
        .turns = turns, .head_width = attended.width / block.heads, .columns = 2 * attended.width};
    commands_.dispatch(product(tokens, block.to_heads, projected,
                               {.normalised = true, .finish = Finish::rotate, .rotation = queries_and_keys}));
    commands_.dispatch(attention(projected, block.heads, block.head_width, attended));
    commands_.dispatch(product(attended, block.from_heads, tokens, {.finish = Finish::add}));
    commands_.dispatch(product(tokens, block.widen, widened, {.normalised = true, .finish = Finish::gelu}));
    commands_.dispatch(product(widened, block.narrow, tokens, {.finish = Finish::add}));
  }

  void transform(const TransformerWeights& transformer, const Rows& tokens) {
    const Index slab = slab_of(tokens);
    for (Index first = 0; first < tokens.sequences; first += slab) {
      const Rows some = tokens.sequence_range(first, std::min(slab, tokens.sequences - first));
      for (const BlockWeights& block : transformer.blocks) run_block(block, transformer.turns, some);
    }
    if (transformer.output_gains) commands_.dispatch(normalise(tokens, *transformer.output_gains));
  }

  /// `place` is the band's among those that run side by side.
  void run_mask_layer(Index stem, Index band, Index place, std::size_t depth) {
    const Perceptron& layers = weights_.estimators[stem][band];
    if (depth >= layers.size()) return;
    const auto output_of = [&](std::size_t layer) {
      const Index bytes = device_.aligned(columns_ * hidden_row_bytes_);
      return Rows::dense(hidden_[layer % 2].part(place * bytes, bytes), storage_, 1, columns_,
                         layers[layer].outputs);
    };
    const bool is_last = depth + 1 == layers.size();
    commands_.dispatch(product(depth == 0 ? tokens_of(band) : output_of(depth - 1), layers[depth],
                               is_last ? band_in(banded_, stem, band) : output_of(depth),
                               {.finish = is_last ? Finish::glu : Finish::tanh}));
  }

  void estimate(Index stem) {
    const std::size_t deepest =
        std::ranges::max_element(weights_.estimators[stem], {}, &Perceptron::size)->size();
    const Index slab = slab_of(tokens_);
    for (Index first = 0; first < bands_; first += slab) {
      for (std::size_t depth = 0; depth < deepest; ++depth) {
        commands_.side_by_side([&] {
          for (Index band = first; band < std::min(first + slab, bands_); ++band)
            run_mask_layer(stem, band, band - first, depth);
        });
      }
    }
  }

  void collect_masks(Index stem, MatrixView masks) const {
    Index first = 0;
    for (Index band = 0; band < bands_; ++band) {
      const Index count = weights_.bands[band].count;
      const Rows staged = band_in(transfer_, stem, band);
      const auto* const values = reinterpret_cast<const float*>(staged.region.mapped);
      for (Index column = 0; column < columns_; ++column)
        std::copy_n(values + column * staged.width, count, masks[column] + first);
      first += count;
    }
  }

  const RoformerWeights& weights_;
  const Device& device_;
  Commands& commands_;
  Storage storage_;
  Index columns_;
  Index bands_;
  Index hidden_row_bytes_;
  std::vector<Index> band_offsets_{0};  // in bytes, within the spectrum or a stem's masks; and then their end
  Region transfer_;
  Region banded_;
  Rows tokens_;  // [bands, columns, channels], always in float32, since every layer adds to them
  Region earlier_;
  std::array<Region, 2> hidden_;
};

}  // namespace

void estimate_masks(const RoformerWeights& weights, ConstMatrixView spectrum, TensorView masks,
                    const Workers& workers) {
  weights.resident.accelerator().take_turn(workers, [&](Commands& commands, Scratch& scratch) {
    Pass(weights, spectrum.rows, commands, scratch).run(spectrum, masks, workers.stop);
  });
}

}  // namespace unbraid::vulkan
