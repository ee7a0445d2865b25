#pragma once

#include "model/roformer/config.h"
#include "model/separation/network.h"
#include "model/weights/model_file.h"

namespace unbraid::test {

struct RoformerSizes {
  roformer::Config config{
      .stems = {"vocals", "other"}, .chunk_frames = 2000, .fft_size = 128, .window = 128, .hop = 30};
  std::vector<Index> band_bins{5, 20, 40};
  Index mel_bands = 0;  // if it is not 0, they take the place of `band_bins`
  Index layers = 1;
  Index channels = 32;
  Index heads = 2;
  Index head_width = 16;
  Index hidden = 64;
  std::vector<Index> mask_hidden{48};
};

/// A RoFormer whose random tensors are made as they are read.
ModelFile random_roformer(const RoformerSizes& sizes = {});

AudioBuffer separate_chunk(const Network& network, ConstAudioView mix, const Workers& workers = {});

/// The agreement of the stereo stem that agrees least, in dB.
double least_agreement(ConstAudioView expected, ConstAudioView actual);

}  // namespace unbraid::test
