#include "app/engine/batch/fingerprint.h"

#include "app/engine/export/music.h"
#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"
#include "dsp/os/file_status.h"
#include "dsp/os/housekeeping.h"
#include "dsp/os/note.h"
#include "dsp/os/user_folders.h"
#include "dsp/signal/profile.h"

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
    if (edit.bypassed) continue;
    const Selection& selection = edit.selection;
    const Band band = selection.band.value_or(Band{-1, -1});
    add_line(hash, static_cast<int>(edit.kind), selection.stem, selection.range.start, selection.range.end,
             band.low_hz, band.high_hz, edit.gain_db, edit.target, edit.amount, int{edit.bleed_only});
  }
  if (!arrangement.singers.mutes_anyone()) return;
  for (const auto& [range, singer] : arrangement.singers.turns)
    add_line(hash, range.start, range.end, int{arrangement.singers.people[singer].mute});
}

/// Nothing, unless a click, a target, a tag or a session asks for the song's beats, key or loudness.
void add_music(ContentHash& hash, const ExportOptions& output, const Arrangement& arrangement) {
  if (arrangement.master_db != 0) add_line(hash, "master", arrangement.master_db);
  if (output.loudness) add_line(hash, "loudness", *output.loudness);
  if (needs_beats(output, arrangement)) {
    const Click& click = arrangement.click;
    add_line(hash, "beats", int{output.tag_analysis}, int{output.click}, output.count_in_bars,
             output.target_bpm.value_or(0), int{click.on}, click.gain_db, click.count_in_bars);
    for (const SessionFormat format : output.sessions)
      add_line(hash, kSessionFormatNames[static_cast<int>(format)]);
    if (arrangement.grid) hash.add(to_json(Analysis{.grid = *arrangement.grid}));
  }
  if (needs_key(output)) {
    add_line(hash, "key", output.target_key ? output.target_key->name() : "",
             arrangement.key ? arrangement.key->name() : "");
  }
  if (output.sessions.empty()) return;
  for (const Section& section : arrangement.sections) add_line(hash, section.start, section.name);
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
    add_line(hash, model.job_key(separation));
  }
  add_line(hash, overlap, separation.segment_seconds.value_or(0), int{separation.split}, separation.shifts,
           int{separation.raw}, options.excerpt.start, options.excerpt.end.value_or(0));
  add_line(hash, name_of(output.format), output.depth ? bytes_per_sample(*output.depth) : 0,
           output.bitrate.value_or(0), output.mp3_preset, static_cast<int>(output.clip_mode),
           int{output.keep_video});
  for (const Part& part : export_parts(output, model.layout())) add_line(hash, part.name);
  add_arrangement(hash, options.arrangement);
  add_music(hash, output, options.arrangement);
  return hash.hex().substr(0, kHashDigits / 2);
}

std::string job_fingerprint(std::string_view settings_hash, std::string_view audio_hash) {
  return concat(settings_hash, '-', audio_hash);
}

FileMemo::FileMemo(const std::filesystem::path& file, std::string_view subject) {
  if (const std::optional<std::string> revision = file_revision(file)) {
    const std::string key =
        concat(version(), ' ', kDecoderRevision, ' ', subject, ' ', *revision, ' ', file.filename().string());
    entry_ = cache_folder() / "audio-hashes" / ContentHash().add(key).hex();
  }
}

std::optional<std::string> FileMemo::recall() const {
  const std::optional<std::string> text = read_note(entry_);
  return text && text->size() >= kHashDigits ? text : std::nullopt;
}

void FileMemo::remember(std::string_view text) const {
  constexpr std::size_t kMostMemos = 100'000;
  if (entry_.empty()) return;
  prune_cache(entry_.parent_path(), kMostMemos);
  write_note(entry_, text);
}

FileMemo audio_hash_memo(const Input& input) {
  return {input.file, concat("audio ", input.audio_track.value_or(-1))};
}

std::string audio_hash_of(const Input& input, const std::stop_token& stop) {
  const FileMemo memo = audio_hash_memo(input);
  if (std::optional<std::string> known = memo.recall()) return *known;
  const DecodedAudio decoded = decode_audio(input.file, {.stop = stop, .stream = input.audio_track});
  std::string hash = scan_profile(*decoded.audio, stop).hash;
  memo.remember(hash);
  return hash;
}

std::string former_video_audio_hash(const Input& input, const std::stop_token& stop) {
  if (input.audio_track) return "";
  const FileMemo memo(input.file, "former audio");
  if (std::optional<std::string> known = memo.recall()) return *known;
  const DecodedAudio decoded = decode_audio(input.file, {.stop = stop});
  const std::vector<TimelineMove>& moves = decoded.former.moves;
  // In Windows Media that silence stands for what the decoder skips, which the first release did not know.
  const bool starts_late = moves.size() == 1 && moves[0].from == 0 && moves[0].shift > 0;
  if (!starts_late || !decoded.format.has_video || decoded.format.container == "asf") return "";
  SourceRange former(*decoded.audio, moves[0].shift, decoded.audio->shape().frames - moves[0].shift);
  std::string hash = scan_profile(former, stop).hash;
  memo.remember(hash);
  return hash;
}

}  // namespace unbraid
