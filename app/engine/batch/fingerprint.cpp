#include "app/engine/batch/fingerprint.h"

#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/file_status.h"
#include "dsp/os/note.h"
#include "dsp/os/user_folders.h"

namespace unbraid {
namespace {

constexpr std::size_t kHashDigits = 32;

template <class... Values>
void add_line(ContentHash& hash, const Values&... values) {
  hash.add(concat(concat(values, ' ')..., '\n'));
}

void add_arrangement(ContentHash& hash, const Arrangement& arrangement) {
  add_line(hash, arrangement.speed, arrangement.semitones);
  for (const auto& [stem, strip] : arrangement.strips) {
    add_line(hash, stem, strip.gain_db, strip.pan, int{strip.mute}, int{strip.solo});
  }
  for (const Edit& edit : arrangement.edits) {
    const Selection& selection = edit.selection;
    const Band band = selection.band.value_or(Band{-1, -1});
    add_line(hash, static_cast<int>(edit.kind), selection.stem, selection.range.start, selection.range.end,
             band.low_hz, band.high_hz, edit.gain_db, edit.target, edit.amount, int{edit.bleed_only});
  }
  if (!arrangement.singers.mutes_anyone()) return;
  for (const auto& [range, singer] : arrangement.singers.turns)
    add_line(hash, range.start, range.end, int{arrangement.singers.people[singer].mute});
}

}  // namespace

// Users' files hold this hash. A new setting must add to it only when it is not at its default.
std::string settings_hash(const BatchOptions& options, const Model& model) {
  const SeparationSettings& separation = options.separation;
  const ExportOptions& output = options.output;
  ContentHash hash;
  double overlap = kUsualOverlap;
  if (const LoadedNetwork* const alone = model.only_network()) {
    add_line(hash, kEngineVersion, model.hash, name_of(alone->precision));
    overlap = *separation.for_network(alone->network->info()).overlap;
  } else if (!model.networks.empty()) {
    add_line(hash, model.cache_key(separation));
  }
  add_line(hash, overlap, separation.segment_seconds.value_or(0), int{separation.split}, separation.shifts,
           int{separation.raw}, options.excerpt.start, options.excerpt.end.value_or(0));
  add_line(hash, name_of(output.format), output.depth ? bytes_per_sample(*output.depth) : 0,
           output.bitrate.value_or(0), output.mp3_preset, static_cast<int>(output.clip_mode),
           int{output.keep_video});
  for (const Part& part : export_parts(output, model.layout())) add_line(hash, part.name);
  add_arrangement(hash, options.arrangement);
  return hash.hex().substr(0, kHashDigits / 2);
}

std::string job_fingerprint(std::string_view settings_hash, std::string_view audio_hash) {
  return concat(settings_hash, '-', audio_hash);
}

AudioHashMemo::AudioHashMemo(const std::filesystem::path& file) {
  if (const std::optional<std::string> revision = file_revision(file)) {
    const std::string key =
        ContentHash().add(concat(version(), ' ', *revision, ' ', file.filename().string())).hex();
    entry_ = cache_folder() / "audio-hashes" / key;
  }
}

std::optional<std::string> AudioHashMemo::recall() const {
  const std::optional<std::string> hash = read_note(entry_);
  return hash && hash->size() == kHashDigits ? hash : std::nullopt;
}

void AudioHashMemo::remember(std::string_view hash) const {
  write_note(entry_, hash);
}

}  // namespace unbraid
