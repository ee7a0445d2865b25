#include "app/engine/export/export.h"

#include <algorithm>
#include <cmath>

#include "app/engine/export/block_pump.h"
#include "app/engine/export/error_names.h"
#include "app/engine/export/output_form.h"
#include "app/engine/export/rendered_parts.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/atomic_file.h"
#include "dsp/os/file_status.h"
#include "dsp/os/writeback.h"
#include "dsp/signal/resampled_source.h"
#include "dsp/signal/spooled_audio.h"

namespace unbraid {
namespace {

/// The peak after rescaling, with room for dither.
constexpr float kRescaledPeak = 0.999F;

/// The files of one export, from drafts to their final names.
class OutputFiles {
 public:
  /// `shape` is that of all parts together.
  OutputFiles(const ExportJob& job, const OutputForm& form, const std::vector<Part>& parts, AudioShape shape)
      : workers_(job.workers) {
    shape.channels /= static_cast<int>(parts.size());
    for (int index = 0; index < std::ssize(parts); ++index) {
      if (job.paths.at(index).empty()) continue;
      WriterSetup setup{.encoding = form.encoding,
                        .shape = shape,
                        .tags = tags_for(parts[index], job.origin, job.arrangement),
                        .dither_seed = static_cast<std::uint32_t>(index),
                        .picture = form.picture,
                        .workers = workers_};
      if (form.encoding.format == AudioFormat::stem) {
        for (const Part& stream : ni_stem_parts(job.layout)) setup.stem_titles.push_back(stream.title);
        setup.stem_titles.erase(setup.stem_titles.begin());
      }
      outputs_.push_back(
          {std::make_unique<AtomicFile>(job.paths[index]), std::move(setup), index * shape.channels});
    }
  }

  /// Starts every file, or starts it again.
  void open() {
    for_each([](Output& output) {
      output.writer.reset();
      output.writer = open_writer(output.file->draft(), output.setup);
    });
  }

  void write(ConstAudioView block) {
    for_each([&](Output& output) {
      output.writer->write(block.channel_range(output.first_channel, output.setup.shape.channels));
    });
    // The disk then works while the network does, and not after it.
    constexpr Frame kWritebackFrames = 1 << 19;
    unsent_frames_ += block.frames();
    if (unsent_frames_ < kWritebackFrames) return;
    for (const Output& output : outputs_) start_writeback(output.file->draft().path());
    unsent_frames_ = 0;
  }

  void commit() {
    for_each([](Output& output) {
      output.writer->finish();
      output.file->draft().sync();
    });
    throw_if_stopped(workers_.stop);
    for (Output& output : outputs_) output.file->commit();
  }

 private:
  struct Output {
    std::unique_ptr<AtomicFile> file;
    WriterSetup setup;
    int first_channel = 0;
    std::unique_ptr<AudioWriter> writer;
  };

  /// In parallel.
  void for_each(FunctionRef<void(Output&)> step) {
    workers_.for_each(std::ssize(outputs_), [&](Index index, int) {
      AtomicFile& file = *outputs_[index].file;
      reporting_as(file.destination(), file.draft().path(), [&] { step(outputs_[index]); });
    });
  }

  Workers workers_;
  std::vector<Output> outputs_;
  Frame unsent_frames_ = 0;
};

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
    notices.push_back(concat(name_of(format), " cannot hold floats, so the output is 24-bit"));
  }
  if (format == AudioFormat::stem && parts.rendered_channels() == 1) {
    notices.emplace_back("an NI Stems file cannot hold mono, so the output is stereo");
  }
  if (job.options.keep_video && !form.picture) notices.emplace_back("there is no picture to keep");
  return notices;
}

std::string decibels(float ratio) {
  return fixed(20 * std::log10(ratio), 2) + " dB";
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

  OutputFiles outputs(job, form, files, shape);
  const auto run_pass = [&](ExportPass pass, AudioSource& source, FunctionRef<void(AudioView)> take) {
    outputs.open();
    pump_blocks(source, job.workers, take, [&](double fraction) {
      if (job.on_progress) job.on_progress(pass, fraction);
    });
  };

  // Encoding goes ahead in the hope that nothing clips. If something does, it starts again from the spill.
  const bool can_clip = !form.encoding.has_headroom();
  std::optional<SpooledAudio> spill;
  if (can_clip && job.options.clip_mode == ClipMode::rescale) spill.emplace(rate, shape.channels);
  float highest = 0;
  run_pass(ExportPass::rendering, audio, [&](AudioView block) {
    const float block_peak = peak(block);
    if (!std::isfinite(block_peak))
      throw Error("the stems are not finite; the model's weights may be damaged");
    highest = std::max(highest, block_peak);
    if (spill) spill->append(block);
    if (!spill || highest <= 1) outputs.write(block);
  });
  if (spill && highest > 1) {
    result.gain = kRescaledPeak / highest;
    result.notices.push_back(
        concat("the output would clip, so all of it got a gain of ", decibels(result.gain)));
    run_pass(ExportPass::rescaling, *spill, [&](AudioView block) {
      scale(block, result.gain);
      outputs.write(block);
    });
  } else if (can_clip && highest > 1) {
    result.notices.push_back(concat("the output clips, by up to ", decibels(highest)));
  }
  spill.reset();
  outputs.commit();
  return result;
}

}  // namespace unbraid
