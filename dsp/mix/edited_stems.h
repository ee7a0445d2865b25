#pragma once

#include <span>
#include <vector>

#include "dsp/mix/arrangement.h"
#include "dsp/signal/audio_source.h"
#include "dsp/signal/fft.h"

namespace unbraid {

/// Stems with edits applied, and singers muted, as they are read. Elsewhere the samples are the source's own,
/// and a move leaves the sum of the stems as it was. The source must outlive it.
///
/// An edit of a time range is exact to the sample, with soft edges inside the range. One with a band, or of
/// bleed only, works on an STFT grid fixed at frame 0, and reads some way beyond what it is asked for. It
/// keeps what it has read ahead, so reading in order costs in step with the length that is edited.
class EditedStems final : public AudioSource {
 public:
  EditedStems(AudioSource& stems, const StemLayout& layout, std::span<const Edit> edits,
              Singers singers = {});

  AudioShape shape() const override { return shape_; }

 private:
  struct Step {
    Edit edit;
    int from = 0;
    std::optional<int> to;
    FrameRange reach;  // the samples that it can change
  };

  /// One edit of a time range, or a run of spectral edits, which share one transform.
  struct Pass {
    bool spectral = false;
    std::vector<Step> steps;
    FrameRange held;  // of its input, kept for the next read
    AudioBuffer held_audio;

    /// From the first to the last sample that the steps which touch `range` can change. It may be empty.
    FrameRange reach_in(FrameRange range) const;
  };

  /// What one pass does in one read.
  struct Visit {
    Pass* pass = nullptr;
    FrameRange result;  // where it must be right
    FrameRange input;   // what that takes
    Frame fresh = 0;    // the input before this frame is held
  };

  void read_inside(Frame start, AudioView out) override;
  /// Narrows `needed` to what the source must give. The visits are in the order of the passes.
  std::vector<Visit> plan_visits(FrameRange& needed);
  void visit_spectral(const Visit& visit, Frame start, AudioView audio);
  void edit_samples(const Step& step, Frame start, AudioView audio) const;
  /// `audio` starts at `start` and extends a window beyond each end of `range`, which is all that changes.
  /// Only the part within the steps' reach need be filled.
  void edit_spectra(const Pass& pass, Frame start, AudioView audio, FrameRange range);
  void edit_column(const Step& step, Frame centre);
  std::span<Complex> spectrum(std::vector<Complex>& spectra, int channel) const;

  AudioSource& stems_;
  AudioShape shape_;
  int stem_channels_;
  std::vector<Pass> passes_;
  Singers singers_;
  Leaves vocals_;

  Frame window_frames_;
  std::vector<float> window_;
  std::optional<RealFft> fft_;
  std::vector<Complex> column_;   // [channels, bins], as the edits so far have left it
  std::vector<Complex> changes_;  // what they have added to it
  AudioBuffer input_;
  AudioBuffer added_;
};

}  // namespace unbraid
