#pragma once

#include <memory>
#include <optional>

#include "app/engine/playback/ready_stems.h"
#include "dsp/render/render_stream.h"

namespace unbraid {

/// Everything that decides what playback sounds like.
struct Programme {
  std::shared_ptr<AudioSource> mix;  // any number of threads may read it at once
  std::shared_ptr<Track> track;
  Arrangement arrangement;
  std::optional<FrameRange> loop;
  /// The source itself, with no edits and no mixer, but at the arrangement's speed and pitch.
  bool original = false;
  /// Where to stop, if before the end of the song.
  std::optional<Frame> until;

  bool operator==(const Programme&) const = default;
};

/// One unbroken run through a programme, in stereo at the source's rate. A change of strips is smoothed by
/// its mixer; for any other change, the player crossfades to a new voice.
class Voice {
 public:
  Voice(Programme programme, Frame start);

  /// Takes the strips of `programme`, if nothing else in it is new.
  bool adopt(const Programme& programme);

  void render(AudioView out);

  /// The source frame that the next rendered frame comes from.
  Frame position() const;
  bool finished() const { return !loop_ && position() >= end_; }
  Quality quality() const { return programme_.original ? Quality::missing : ready_.heard(); }
  /// The largest sample of each stem since the last call. They are zero while the stems are not heard.
  void take_peaks(std::span<float> peaks);

 private:
  void feed(AudioView block);

  Programme programme_;
  StemLayout layout_;
  Frame start_;
  Frame end_;
  std::optional<FrameRange> loop_;  // none if the voice starts after it
  ReadyStems ready_;
  EditedStems edited_;
  RenderStream stream_;
  Frame next_ = 0;      // the source frame to feed
  Frame rendered_ = 0;  // frames so far
  AudioBuffer tail_;    // what follows the end of the loop, which fades out under its start
  Frame tail_used_ = 0;
};

}  // namespace unbraid
