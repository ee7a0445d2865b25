#include "app/engine/voices/isolated_voice.h"

#include "dsp/base/error.h"
#include "dsp/signal/spooled_audio.h"

namespace unbraid::voices {

IsolatedVoice::IsolatedVoice(const std::filesystem::path& file, const Isolation& isolation,
                             const Listener& listener) {
  const double estimate = probe_audio(file).seconds;
  const Excerpt& excerpt = isolation.excerpt;
  naming_file(file, [&] { check_length(excerpt.seconds_of(estimate)); });
  song_ = open_song(file, {listener.workers.stop});
  naming_file(file, [&] {
    range_ = excerpt.frames_of(song_.shape());
    stems_ = std::make_unique<SourceRange>(*song_.decoded.audio, range_.start, range_.length());
    check_length(stems_->shape().seconds());
    if (isolation.model) separate(*isolation.model, isolation.settings, listener);
  });
}

void IsolatedVoice::separate(const Model& model, const SeparationSettings& settings,
                             const Listener& listener) {
  sung_ = sung_leaves(model.layout());
  stem_count_ = model.layout().leaf_count();
  // In chunks, a range gives the same samples as the whole song would. One pass covers the range alone.
  AudioSource& source = settings.split ? *song_.decoded.audio : *stems_;
  const std::unique_ptr<AudioSource> leaves = model.open(source, song_.profile, settings, listener.workers);
  SourceRange wanted(*leaves, settings.split ? range_.start : 0, range_.length());
  stems_ = spool(wanted, listener.workers.stop, listener.on_progress);
}

}  // namespace unbraid::voices
