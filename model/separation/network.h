#pragma once

#include <memory>
#include <string>
#include <vector>

#include "dsp/signal/audio_buffer.h"
#include "model/kernels/precision.h"
#include "model/kernels/workspace.h"

namespace unbraid {

/// Every network takes stereo and gives stereo stems.
constexpr int kNetworkChannels = 2;

/// How a song is cut into chunks, and their stems joined.
enum class Joining {
  plain,   // cross-fades as long as the overlap, and no chunk past the first that reaches the end
  demucs,  // triangular weights, a short chunk centred in a whole one, and the track's deviation over n - 1
  msst,    // fades of a tenth of a chunk, over a song that is mirrored at both ends
};

struct NetworkInfo {
  int rate = 0;  // Hz
  std::vector<std::string> stems;
  Frame chunk_frames = 0;
  /// It expects the mean and the deviation of the whole track to have been taken out.
  bool track_normalised = false;
  /// It was trained on one length only, so a shorter chunk should be filled out to that.
  bool needs_full_chunks = false;
  /// The share of a chunk that the next one covers too, unless the user chooses another.
  double usual_overlap = 0.25;
  /// What its makers call the rest of the mix, if the stems are only a part of it. Otherwise empty.
  std::string remainder;
  /// It can step through a signal as that arrives.
  bool causal = false;
  /// Any but `plain` also fills out short chunks, whatever `needs_full_chunks` says.
  Joining joining = Joining::plain;
  /// The most frames that it can take at once, or 0 for any number.
  Frame longest_chunk = 0;
  /// About how much memory it works in on a chunk of `chunk_frames`, or 0 if that is too little to count.
  Index chunk_bytes = 0;
  /// `NetworkOptions::stems` left some of its stems out.
  bool partial = false;
};

/// How a network is built from its file.
struct NetworkOptions {
  Precision precision = kDefaultPrecision;
  /// The stems that will be used; empty for all. A network that can leave the others out does, and then its
  /// `info()` lists only these, in its own order.
  std::vector<std::string> stems;
};

/// A causal network in the middle of a signal. One thread steps it, and does all of the work.
class NetworkStream {
 public:
  virtual ~NetworkStream() = default;

  /// The frames that each step takes and gives.
  virtual Frame hop() const = 0;
  /// Frame `n` of the output, counted over all steps, belongs to frame `n - delay()` of the input.
  virtual Frame delay() const = 0;
  /// [2, hop] to [stems * 2, hop], at any level. It stops allocating after its first few steps.
  virtual void step(ConstAudioView mix, AudioView stems) = 0;
};

/// Turns one chunk into stems. It is immutable, so any number of jobs share it.
class Network {
 public:
  virtual ~Network() = default;

  virtual const NetworkInfo& info() const = 0;

  /// [2, frames] to [stems * 2, frames], for any number of frames from 1 to the longest chunk.
  virtual void separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const = 0;

  /// The name of the graphics card that would compute the next chunk, or nothing for the processor.
  virtual std::string device() const { return {}; }

  /// Null unless the network can run causally. The network must outlive the stream.
  virtual std::unique_ptr<NetworkStream> open_stream() const { return nullptr; }
};

}  // namespace unbraid
