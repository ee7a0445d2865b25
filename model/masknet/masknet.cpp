#include "model/masknet/masknet.h"

#include "model/masknet/stream.h"

namespace unbraid::masknet {

void Masknet::separate(ConstAudioView mix, AudioView stems, Workspace& workspace) const {
  const Index frames = (mix.frames() + kLead) / kHop + 1;
  const Tensor columns = workspace.tensor(frames, kNetworkChannels, 2 * kBins);
  workspace.for_each(frames,
                     [&](Index t, Workspace& local) { spectrum_.analyse(mix, t, columns.row(t), local); });

  const Tensor features = workspace.tensor(frames, kRows, kFeatures);
  workspace.for_each(1 + stems.channels(), [&](Index task, Workspace&) {
    // The features are serial, so the other threads clear the stems meanwhile.
    if (task > 0) return silence(stems.channel_range(static_cast<int>(task - 1), 1));
    FeatureTracker tracker;
    for (Index t = 0; t < frames; ++t) tracker.next(columns.row(t), features.row(t));
  });

  Timeline timeline(Timeline::Mode::whole_chunk, workspace);
  const Tensor logits = unet_.logits(features, timeline);
  spectrum_.stft().for_each_column(frames, workspace.workers(), [&](Index t, int slot) {
    spectrum_.synthesise(columns.row(t), logits.row(t), t, frames, stems, workspace.local(slot));
  });
}

std::unique_ptr<NetworkStream> Masknet::open_stream() const {
  return std::make_unique<Stream>(spectrum_, unet_);
}

}  // namespace unbraid::masknet
