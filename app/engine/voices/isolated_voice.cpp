#include "app/engine/voices/isolated_voice.h"

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/mix/arrangement.h"
#include "dsp/signal/spooled_audio.h"
#include "model/separation/separator.h"

namespace unbraid::voices {

int vocal_stem(std::span<const std::string> stems) {
  if (const std::optional<int> found = stem_index(stems, kVocalStem)) return *found;
  throw Error(concat("the model has no vocals; its stems are ", printable(join(stems, ", "))),
              Error::Kind::usage);
}

IsolatedVoice::IsolatedVoice(const std::filesystem::path& file, const Isolation& isolation,
                             const Listener& listener) {
  const double estimate = probe_audio(file).seconds;
  const Excerpt& excerpt = isolation.excerpt;
  naming_file(file, [&] { check_length(excerpt.seconds_of(estimate)); });
  decoded_ = decode_audio(file, {listener.workers.stop});
  naming_file(file, [&] {
    range_ = excerpt.frames_of(decoded_.audio->shape());
    stems_ = std::make_unique<SourceRange>(*decoded_.audio, range_.start, range_.length());
    check_length(stems_->shape().seconds());
    if (isolation.model) separate(*isolation.model, isolation.settings, listener);
  });
}

void IsolatedVoice::separate(const Model& model, const SeparationSettings& settings,
                             const Listener& listener) {
  stem_ = vocal_stem(model.network->info().stems);
  stem_count_ = static_cast<int>(model.network->info().stems.size());
  // In chunks, a range gives the same samples as the whole song would. One pass covers the range alone.
  AudioSource& source = settings.split ? *decoded_.audio : *stems_;
  Separator separator(model.network, source, scan_profile(*decoded_.audio, listener.workers.stop), settings,
                      listener.workers);
  SourceRange wanted(separator, settings.split ? range_.start : 0, range_.length());
  stems_ = spool(wanted, listener.workers.stop, listener.on_progress);
}

}  // namespace unbraid::voices
