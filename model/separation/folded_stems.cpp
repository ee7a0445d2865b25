#include "model/separation/folded_stems.h"

#include "model/separation/residual_fold.h"

namespace unbraid {
namespace {

constexpr Index kFoldTasks = 4;
constexpr Frame kFoldTaskFrames = 32 * kFoldBlock;

}  // namespace

FoldedStems::FoldedStems(AudioSource& mix, AudioSource& stems, Workers workers)
    : BlockSource(kFoldTasks * kFoldTaskFrames), mix_(mix), stems_(stems), workers_(std::move(workers)) {}

void FoldedStems::compute_block(Frame start, AudioView block) {
  const Frame frames = block.frames() + 2 * kFoldBlock;
  mix_.read(start - kFoldBlock, mix_buffer_.reshape(mix_.shape().channels, frames));
  stems_.read(start - kFoldBlock, stems_buffer_.reshape(block.channels(), frames));
  workers_.for_each(kFoldTasks, [&](Index task, int) {
    const Frame first = task * kFoldTaskFrames;
    fold_residual(mix_buffer_.view().frame_range(first, kFoldTaskFrames + 2 * kFoldBlock),
                  stems_buffer_.view().frame_range(first, kFoldTaskFrames + 2 * kFoldBlock),
                  block.frame_range(first, kFoldTaskFrames));
  });
}

}  // namespace unbraid
