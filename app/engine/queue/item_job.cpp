#include "app/engine/queue/item_job.h"

#include "app/engine/project/project.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/mix/presets.h"

namespace unbraid {

ItemJob project_job(const Input& project_file, BatchOptions options, const ModelLoader& load_model) {
  const Project project = load_project(project_file.file);
  const Arrangement asked = std::exchange(options.arrangement, project.arrangement);
  if (asked.speed != 1) options.arrangement.speed = asked.speed;
  if (asked.semitones != 0) options.arrangement.semitones = asked.semitones;
  ExportOptions& output = options.output;
  const bool wants_stems =
      !output.stems.empty() || !output.two_stems.empty() || output.format == AudioFormat::stem;
  if (!asked.strips.empty()) {
    options.arrangement.strips = asked.strips;
  } else if (!wants_stems) {
    output.mix_title = "Mix";
  }
  options.validate();
  return {.input = {.file = project.source,
                    .track = project_file.file.stem().string(),
                    .audio_hash = project.source_hash,
                    .decoder_revision = project.decoder_revision,
                    .audio_track = project_file.audio_track ? project_file.audio_track : project.audio_track},
          .options = std::move(options),
          .model = load_model(project.model)};
}

void apply_own_settings(const OwnSettings& own, ItemJob& job) {
  Arrangement& arrangement = job.options.arrangement;
  if (own.semitones) arrangement.semitones = *own.semitones;
  if (!own.mix.empty()) {
    const MixPreset mix = parse_mix(own.mix, job.model.layout());
    arrangement.strips = mix.strips;
    ExportOptions& output = job.options.output;
    output.stems.clear();
    output.two_stems.clear();
    if (output.format != AudioFormat::stem) output.mix_title = mix.title;
  }
  arrangement.validate();
}

std::optional<std::filesystem::path> song_of_project(const std::filesystem::path& file) {
  if (!is_project_file(file)) return std::nullopt;
  try {
    return load_project(file).source;
  } catch (const Error&) {
    return std::nullopt;  // its row says why when its turn comes
  }
}

std::optional<std::string> video_sound_notice(const std::filesystem::path& output) {
  try {
    const SourceFormat format = probe_audio(output);
    if (!format.has_video) return std::nullopt;
    return concat("the video's sound is ", format.tracks.at(format.track));
  } catch (const Error&) {
    return std::nullopt;  // it has been moved already
  }
}

}  // namespace unbraid
