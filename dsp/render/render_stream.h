#pragma once

#include <optional>
#include <vector>

#include "dsp/base/thread_pool.h"
#include "dsp/mix/mixer.h"
#include "dsp/render/course.h"
#include "dsp/render/metronome.h"
#include "dsp/render/stretcher.h"

namespace unbraid {

/// What a rendering gives, one output after another.
struct Routing {
  std::vector<Leaves> outputs;     // the leaves that each sums
  std::optional<int> mix;          // the output in which the click is heard if it is on
  std::optional<int> click_track;  // an output in which it is heard even if it is off

  bool has_click() const { return mix || click_track; }
};

/// The part of rendering that carries state: the course, the mixer, the change of speed and pitch, the click
/// and the master volume. Playback always runs it, and an export does unless it needs only the mixer, which
/// is why they sound the same. Drums are never transposed.
class RenderStream {
 public:
  /// `stems` are the edited leaves of `layout`, and must outlive it. `channels` are those of one output.
  RenderStream(AudioSource& stems, StemLayout layout, const Arrangement& arrangement, const Course& course,
               Routing routing, int channels, Workers workers = {});

  Frame count_in_frames() const { return metronome_.count_in_frames(); }
  Mixer& mixer() { return mixer_; }
  CourseReader& reader() { return reader_; }

  /// Moves smoothly to the strips, the click and the master volume of `arrangement`. False, with nothing
  /// changed, if its strips call for other stretchers.
  bool set_levels(const Arrangement& arrangement);

  void pull(AudioView out);

 private:
  /// Stems with the same pitch and the same outputs are summed and go through one stretcher, which is nearly
  /// all of the cost.
  struct Bus {
    Leaves stems;
    std::vector<int> outputs;
    double semitones = 0;

    bool operator==(const Bus&) const = default;
  };

  struct BusState {
    Stretcher stretcher;
    AudioBuffer sum;
  };

  std::vector<Bus> plan_buses(const Arrangement& arrangement) const;
  void apply_levels(const Arrangement& arrangement);
  void feed_buses();
  void pull_music(AudioView out);

  StemLayout layout_;
  Routing routing_;
  int channels_;
  Workers workers_;
  CourseReader reader_;
  Mixer mixer_;
  std::vector<Bus> buses_;
  std::vector<BusState> states_;  // one for each bus
  Metronome metronome_;
  std::optional<Metronome> click_track_;
  Mixer master_;  // a strip for each output

  Frame pulled_ = 0;
  AudioBuffer fed_;
  AudioBuffer mixed_;
  AudioBuffer stretched_;
};

}  // namespace unbraid
