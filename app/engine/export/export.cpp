#include "app/engine/export/export.h"

#include <algorithm>
#include <cmath>

#include "app/engine/export/block_pump.h"
#include "app/engine/export/levelling.h"
#include "app/engine/export/lyrics_file.h"
#include "app/engine/export/music.h"
#include "app/engine/export/output_files.h"
#include "app/engine/export/rendered_parts.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"
#include "dsp/os/housekeeping.h"
#include "dsp/signal/resampled_source.h"
#include "dsp/signal/spooled_audio.h"

namespace unbraid {
namespace {

void check_exportable(const ExportJob& job, const OutputForm& form, const AudioShape& rendered) {
  if (rendered.frames == 0) throw Error("there is nothing to export in that range");
  if (form.picture && (job.arrangement.speed != 1 || rendered.frames != job.stems.shape().frames)) {
    throw Error("the picture can be kept only for the whole song at its own speed", Error::Kind::usage);
  }
  const std::optional<FileId> input = file_id(job.origin.file);
  for (const std::filesystem::path& path : job.paths) {
    if (input && file_id(path) == input) throw file_error(path, "is the input, which is never replaced");
  }
}

std::vector<std::string> format_notices(const ExportJob& job, const OutputForm& form,
                                        const RenderedParts& parts) {
  const AudioFormat format = form.encoding.format;
  const int rate = parts.shape().rate;
  std::vector<std::string> notices;
  if (const int nearest = nearest_rate(format, rate); nearest != rate) {
    notices.push_back(
        concat(name_of(format), " cannot hold ", rate, " Hz, so the output is at ", nearest, " Hz"));
  }
  if (!is_lossy(format) && form.encoding.depth != job.options.depth.value_or(job.origin.format.depth)) {
    notices.push_back(concat(form.picture ? "the video's codec" : name_of(format),
                             " cannot hold floats, so the output is 24-bit"));
  }
  if (format == AudioFormat::stem && parts.rendered_channels() == 1) {
    notices.emplace_back("an NI Stems file cannot hold mono, so the output is stereo");
  }
  if (job.options.keep_video && !form.picture) notices.emplace_back("there is no picture to keep");
  if (form.picture && form.picture->container.is_another_kind) {
    notices.push_back(concat("the picture was copied into another kind of file, .", form.extension));
  }
  if (form.picture && job.options.lossless_format() && is_lossy(format)) {
    notices.push_back(
        concat(form.extension, " cannot hold lossless audio, so the output's is ", name_of(format)));
  }
  return notices;
}

MusicChannels music_channels(const std::vector<Part>& streams, int each, bool ni_stems) {
  const int all = each * static_cast<int>(std::ranges::count(streams, false, &Part::is_click));
  return {each, all, ni_stems ? each : all};  // the first stream of an NI Stems file is the mix
}

}  // namespace

ExportResult export_audio(const ExportJob& job) {
  const std::vector<Part> files = export_parts(job.options, job.layout);
  const OutputForm form = output_form(job.options, job.origin);
  const bool ni_stems = form.encoding.format == AudioFormat::stem;
  const std::vector<Part> streams = ni_stems ? ni_stem_parts(job.layout) : files;
  RenderedParts rendered(job, streams, ni_stems);
  check_exportable(job, form, rendered.shape());

  std::optional<ResampledSource> resampled;
  const int rate = nearest_rate(form.encoding.format, rendered.shape().rate);
  if (rate != rendered.shape().rate) resampled.emplace(rendered, rate, job.workers);
  AudioSource& audio = resampled ? static_cast<AudioSource&>(*resampled) : rendered;
  const AudioShape shape = audio.shape();
  ExportResult result{.shape = {rate, shape.channels / static_cast<int>(streams.size()), shape.frames},
                      .notices = format_notices(job, form, rendered)};

  const auto note = [&result](const std::vector<std::string>& notices) {
    result.notices.insert(result.notices.end(), notices.begin(), notices.end());
  };
  const Tags tags = shared_tags(job, form, rate);
  note(tags.notices);
  OutputFiles outputs(job, form, files, shape, tags);
  note(outputs.session_notices());
  const auto run_pass = [&](ExportPass pass, AudioSource& source, FunctionRef<void(AudioView)> take) {
    outputs.open();
    pump_blocks(source, job.workers, take, [&](double fraction) {
      if (job.on_progress) job.on_progress(pass, fraction);
    });
  };

  // Encoding goes ahead in the hope that nothing clips. If something does, it starts again from the spill.
  const bool can_clip = !form.encoding.has_headroom();
  std::optional<SpooledAudio> spill;
  if (job.options.may_change_level(form.encoding)) spill.emplace(rate, shape.channels);
  const MusicChannels channels = music_channels(streams, result.shape.channels, ni_stems);
  MusicMeter meter(rate, channels, job.options.loudness.has_value());
  const auto may_stand = [&] { return !spill || (!job.options.loudness && meter.highest() <= 1); };
  run_pass(ExportPass::rendering, audio, [&](AudioView block) {
    meter.add(block);
    if (spill) spill->append(block);
    if (may_stand()) outputs.write(block);
  });
  const Level level =
      choose_level(job.options, can_clip, meter, spill ? &*spill : nullptr, channels, job.workers.stop);
  result.gain = level.gain;
  note(level.notices);
  if (!may_stand()) {
    LevelledParts levelled(*spill, channels, level);
    run_pass(ExportPass::rescaling, levelled, [&](AudioView block) { outputs.write(block); });
  }
  spill.reset();
  result.paths = outputs.commit();
  note(copy_lyrics_file(job.origin.file, job.arrangement.lyrics, std::span(result.paths).first(files.size()),
                        retiming_of(job), !job.next_paths));
  return result;
}

ExportResult export_to_unused_paths(ExportJob job, const std::filesystem::path& folder) {
  const std::vector<std::string> notices = fit_to_music(
      job.options, job.arrangement, job.origin, [&] { return job.analyse ? job.analyse() : Analysis{}; });
  job.next_paths = [&] { return unused_export_paths(folder, job.options, job.layout, job.origin); };
  job.paths = job.next_paths();
  remove_abandoned_drafts_in(job.paths.front().parent_path());
  ExportResult result = export_audio(job);
  result.notices.insert(result.notices.begin(), notices.begin(), notices.end());
  return result;
}

}  // namespace unbraid
