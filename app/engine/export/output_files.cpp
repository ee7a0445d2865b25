#include "app/engine/export/output_files.h"

#include "app/engine/export/error_names.h"
#include "dsp/os/atomic_set.h"
#include "dsp/os/writeback.h"

namespace unbraid {

OutputFiles::OutputFiles(const ExportJob& job, const OutputForm& form, const std::vector<Part>& parts,
                         AudioShape shape, const Tags& tags)
    : job_(job) {
  shape.channels /= static_cast<int>(parts.size());
  for (int index = 0; index < std::ssize(parts); ++index) {
    if (job.paths.at(index).empty()) continue;
    WriterSetup setup{.encoding = form.encoding,
                      .shape = shape,
                      .tags = tags_for(parts[index], job.origin, tags),
                      .dither_seed = static_cast<std::uint32_t>(index),
                      .picture = form.picture,
                      .workers = job.workers};
    if (form.encoding.format == AudioFormat::stem) {
      for (const Part& stream : ni_stem_parts(job.layout)) setup.stem_titles.push_back(stream.title);
      setup.stem_titles.erase(setup.stem_titles.begin());
    }
    outputs_.push_back({std::make_unique<AtomicFile>(job.paths[index]), std::move(setup), index});
  }
}

void OutputFiles::open() {
  for_each([](Output& output) {
    output.writer.reset();
    output.writer = open_writer(output.file->draft(), output.setup);
  });
}

void OutputFiles::write(ConstAudioView block) {
  for_each([&](Output& output) {
    const int channels = output.setup.shape.channels;
    output.writer->write(block.channel_range(output.part * channels, channels));
  });
  // The disk then works while the network does, and not after it.
  constexpr Frame kWritebackFrames = 1 << 19;
  unsent_frames_ += block.frames();
  if (unsent_frames_ < kWritebackFrames) return;
  for (const Output& output : outputs_) start_writeback(output.file->draft().path());
  unsent_frames_ = 0;
}

std::vector<std::filesystem::path> OutputFiles::commit() {
  for_each([](Output& output) {
    output.writer->finish();
    output.file->draft().sync();
  });
  if (job_.before_commit) job_.before_commit();
  throw_if_stopped(job_.workers.stop);
  std::vector<std::filesystem::path> paths = job_.paths;
  if (!job_.next_paths) {
    commit_all(drafts_for(paths));
    return paths;
  }
  // Only two of the job's own files that are given one name could go on for longer.
  constexpr int kMostAttempts = 100;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    if (commit_all_new(drafts_for(paths))) return paths;
    paths = job_.next_paths();
  }
  throw file_error(outputs_.front().file->destination(), "no free name could be found for it");
}

void OutputFiles::for_each(FunctionRef<void(Output&)> step) {
  job_.workers.for_each(std::ssize(outputs_), [&](Index index, int) {
    AtomicFile& file = *outputs_[index].file;
    reporting_as(file.destination(), file.draft().path(), [&] { step(outputs_[index]); });
  });
}

std::vector<AtomicFile*> OutputFiles::drafts_for(const std::vector<std::filesystem::path>& paths) {
  std::vector<AtomicFile*> drafts;
  for (const Output& output : outputs_) {
    if (paths.at(output.part).empty()) continue;
    output.file->set_destination(paths[output.part]);
    drafts.push_back(output.file.get());
  }
  return drafts;
}

}  // namespace unbraid
