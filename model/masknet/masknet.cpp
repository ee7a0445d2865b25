#include "model/masknet/masknet.h"

#include "model/masknet/filters.h"
#include "model/masknet/stream.h"

namespace unbraid::masknet {

NetworkInfo describe() {
  // 24 s. The LSTMs remember a long way: chunks of half that cost some songs 0.7 dB against one pass.
  constexpr Frame kChunkFrames = 1024 * kHop;
  return {.rate = kRate,
          .stems = {"drums", "bass", "other", "vocals"},
          .chunk_frames = kChunkFrames,
          .causal = true};
}

void Masknet::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  const Index frames = (mix.frames() + kLead) / kHop + 1;
  // Column `t` is row `t + 1`, so that each has two neighbours.
  const Tensor columns = workspace.tensor(frames + 2, kNetworkChannels, 2 * kBins);
  zero_rows(columns.row(0));
  zero_rows(columns.row(frames + 1));
  workspace.for_each(
      frames, [&](Index t, Workspace& local) { spectrum_.analyse(mix, t, columns.row(t + 1), local); });

  const Tensor features = workspace.tensor(frames, kRows, kFeatures);
  workspace.for_each(frames, [&](Index t, Workspace&) {
    measure_column(columns.row(t + 1), columns.row(t), features.row(t));
  });
  workspace.for_each(1 + stems.channels(), [&](Index task, Workspace&) {
    // The tracker is serial, so the other threads clear the stems meanwhile.
    if (task > 0) return silence(stems.channel_range(static_cast<int>(task - 1), 1));
    FeatureTracker tracker;
    for (Index t = 0; t < frames; ++t) tracker.next(features.row(t));
  });

  Timeline timeline(Timeline::Mode::whole_chunk, workspace);
  const Tensor trunk = unet_.trunk(features, timeline);
  spectrum_.stft().for_each_run(frames, workspace.workers(), [&](Index first, Index count, int slot) {
    Workspace& local = workspace.local(slot);
    const Tensor logits = unet_.logits_of(trunk, first, count, local);
    for (Index t = first; t < first + count; ++t) {
      const Tensor shares = share_column(columns.row_range(t, 3), logits.row(t - first), local);
      spectrum_.synthesise(shares.pixels(), t, frames, stems, local);
    }
  });
}

std::unique_ptr<NetworkStream> Masknet::open_stream() const {
  return std::make_unique<Stream>(spectrum_, unet_);
}

}  // namespace unbraid::masknet
