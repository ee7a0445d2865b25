#pragma once

#include "app/engine/voices/hearing.h"
#include "dsp/mix/singers.h"

namespace unbraid::voices {

/// The vocal stem as one stem for each singer. They add up to it. Its source must outlive it.
class SingerStems final : public AudioSource {
 public:
  SingerStems(const Vocal& vocal, Singers singers) : vocal_(vocal), singers_(std::move(singers)) {}

  AudioShape shape() const override;

 private:
  void read_inside(Frame start, AudioView out) override;

  Vocal vocal_;
  Singers singers_;
  AudioBuffer stems_;
};

}  // namespace unbraid::voices
