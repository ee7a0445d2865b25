#pragma once

#include <memory>
#include <vector>

#include "app/engine/daw/daw_session.h"
#include "app/engine/export/output_form.h"
#include "dsp/os/atomic_file.h"

namespace unbraid {

/// The files of one export, from drafts to their final names.
class OutputFiles {
 public:
  /// `shape` is that of all parts together, and `tags` are what they share. The job must outlive it.
  OutputFiles(const ExportJob& job, const OutputForm& form, const std::vector<Part>& parts, AudioShape shape,
              const Tags& tags);

  std::vector<std::string> session_notices() const;

  /// Starts every file, or starts it again.
  void open();
  void write(ConstAudioView block);
  /// Returns the names that they got, as in ExportJob::paths.
  std::vector<std::filesystem::path> commit();

 private:
  struct Output {
    std::unique_ptr<AtomicFile> file;
    WriterSetup setup;
    int part = 0;
    std::unique_ptr<AudioWriter> writer;
  };

  struct SessionOutput {
    std::unique_ptr<AtomicFile> file;
    SessionFormat format;
    std::size_t place = 0;  // among the paths
  };

  /// It names the audio files, so it is written only once their names are chosen.
  void write_session(const SessionOutput& output, const std::vector<std::filesystem::path>& all_paths);
  /// In parallel.
  void for_each(FunctionRef<void(Output&)> step);
  std::vector<AtomicFile*> drafts_for(const std::vector<std::filesystem::path>& paths);

  const ExportJob& job_;
  std::vector<Output> outputs_;
  DawSession session_;
  std::vector<SessionOutput> session_outputs_;
  Frame unsent_frames_ = 0;
};

}  // namespace unbraid
