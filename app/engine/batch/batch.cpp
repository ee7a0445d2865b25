#include "app/engine/batch/batch.h"

#include <algorithm>

#include "app/engine/analysis/analyse.h"
#include "app/engine/batch/fingerprint.h"
#include "app/engine/batch/job_names.h"
#include "app/engine/batch/name_claim.h"
#include "app/engine/batch/picture_check.h"
#include "app/engine/export/error_names.h"
#include "app/engine/export/music.h"
#include "app/engine/song/former_timeline.h"
#include "app/engine/song/song.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/housekeeping.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;
using Kind = BatchEvent::Kind;
using Stage = BatchEvent::Stage;

class BatchRun {
 public:
  BatchRun(const Plan& plan, const Workers& workers, const BatchListener& listener)
      : plan_(plan),
        options_(plan.options),
        workers_(workers),
        listener_(listener),
        settings_(settings_hash(plan.options, plan.model)) {
    for (const Job& job : plan.jobs) {
      if (!job.outputs.empty()) planned_.insert(job.outputs.front());
    }
  }

  BatchSummary run() {
    BatchSummary summary;
    for (; index_ < plan_.jobs.size() && summary.end == BatchSummary::End::finished; ++index_) {
      const Job& job = plan_.jobs[index_];
      BatchEvent outcome{.kind = Kind::failed};
      try {
        outcome = run_job(job);
      } catch (const Error& error) {
        if (error.kind() == Error::Kind::cancelled) {
          summary.end = BatchSummary::End::cancelled;
          break;
        }
        if (error.kind() == Error::Kind::disk_full) summary.end = BatchSummary::End::disk_full;
        outcome.message = naming_once(job.input.file, error.what());
      } catch (const std::bad_alloc&) {
        outcome.message = naming_once(job.input.file, "there is not enough memory");
      }
      ++(outcome.kind == Kind::done      ? summary.done
         : outcome.kind == Kind::skipped ? summary.skipped
                                         : summary.failed);
      report(std::move(outcome));
    }
    summary.left = static_cast<int>(plan_.jobs.size()) - summary.done - summary.skipped - summary.failed;
    return summary;
  }

 private:
  /// Names that this worker holds, and which of them it has yet to write.
  struct Destination {
    std::vector<fs::path> all;
    std::vector<fs::path> to_write;
    int number = 0;
  };

  /// A job that is under way.
  struct Work {
    const Job& job;
    std::optional<std::string> input_revision;  // from before it was read
    Song song;
    Arrangement arrangement;
    std::string fingerprint;
    Origin origin;
    PictureCheck picture;
    NameClaim claim;
    Destination destination;
  };

  /// Thrown when a job that was completing a set of files has had to move to a set that needs them all.
  struct StartAgain {};

  void report(BatchEvent event) const {
    event.job = index_;
    if (listener_) listener_(event);
  }

  void report_progress(Stage stage, double fraction) const {
    report({.kind = Kind::progress, .stage = stage, .fraction = fraction});
  }

  void report_notices(const std::vector<std::string>& notices) const {
    for (const std::string& notice : notices) report({.kind = Kind::notice, .message = notice});
  }

  BatchEvent run_job(const Job& job) {
    throw_if_stopped(workers_.stop);
    if (job.state == Job::State::failed) throw Error(job.input.error);
    if (job.state == Job::State::complete) {
      tidy_folders_of(job.outputs);
      return {.kind = Kind::skipped, .outputs = job.outputs};
    }
    report({.kind = Kind::started});

    Work work{.job = job,
              .input_revision = file_revision(job.input.file),
              .picture = {job.input, options_.output, workers_.stop}};
    read_input(work);
    fit_to_song(work);
    claim_names(work, job.number);
    tidy_folders_of(work.destination.all);
    while (!std::ranges::all_of(work.destination.to_write, &fs::path::empty)) {
      try {
        const ExportResult result = separate(work);
        report_notices(result.notices);
        for (const fs::path& path : work.destination.all) written_.add(path);
        return {
            .kind = Kind::done, .outputs = work.destination.all, .shape = result.shape, .gain = result.gain};
      } catch (const StartAgain&) {
        continue;
      }
    }
    return {.kind = Kind::skipped, .outputs = work.destination.all};
  }

  void read_input(Work& work) const {
    const Input& input = work.job.input;
    const FileMemo memo = audio_hash_memo(input);
    const auto on_progress = [this](double fraction) { report_progress(Stage::decoding, fraction); };
    work.song = open_song(input.file, {workers_.stop, on_progress, input.audio_track});
    const Song& song = work.song;
    report_notices(song.decoded.notices);
    memo.remember(song.profile.hash);

    work.arrangement = options_.arrangement;
    if (!input.audio_hash.empty() && input.audio_hash != song.profile.hash) {
      if (input.decoder_revision < kDecoderRevision && song.decoded.former.differs) {
        move_arrangement(work.arrangement, song.decoded.former);
        report_notices({kMovedTimelineNotice});
      } else {
        report_notices({"this is not the audio that the project was made with, so its edits may not fit"});
      }
    }

    work.fingerprint = job_fingerprint(settings_, song.profile.hash);
    work.origin = {input.file, song.decoded.format, song.tags, plan_.model.name};
    work.origin.tags.set(kFingerprintTag, work.fingerprint);
    work.origin.tags.fields.erase(kPictureTag);
    if (!work.picture.tag().empty()) work.origin.tags.set(kPictureTag, work.picture.tag());
  }

  void fit_to_song(Work& work) const {
    const auto on_progress = [this](double fraction) { report_progress(Stage::analysing, fraction); };
    report_notices(fit_to_music(options_.output, work.arrangement, work.origin, [&] {
      return analyse_song(*work.song.decoded.audio, work.song.profile, {workers_, on_progress});
    }));
  }

  /// Each folder once, since one can hold a whole library's outputs.
  void tidy_folders_of(const std::vector<fs::path>& paths) {
    for (const fs::path& path : paths) {
      if (tidied_.insert(path.parent_path()).second) remove_abandoned_drafts_in(path.parent_path());
    }
  }

  /// The names with that number, or if another worker has come first, the next that are to be had.
  void claim_names(Work& work, int number) {
    const JobNames names(plan_, work.job.input, work.origin);
    const auto is_protected = [this](const fs::path& path) {
      return plan_.protects(path) || written_.protects(path);
    };
    const auto is_usable = [&](const Occupancy& found, const std::vector<fs::path>& paths) {
      return options_.overwrite ? !found.irreplaceable
                                : found.has_room_for(work.fingerprint) && work.picture.matches(paths);
    };
    for (;; ++number) {
      const std::vector<fs::path> paths = names.at(number);
      if (number > work.job.number && planned_.contains(paths.front())) continue;
      if (!is_usable(inspect_names(paths, is_protected), paths)) continue;
      if (!work.claim.acquire(paths, work.fingerprint, workers_.stop)) continue;
      const Occupancy found = inspect_names(paths, is_protected);  // again, now that no worker can change it
      if (!is_usable(found, paths)) continue;
      work.destination = {paths, paths, number};
      for (std::size_t index = 0; index < paths.size(); ++index) {
        if (found.present[index] && !options_.overwrite) work.destination.to_write[index].clear();
      }
      return;
    }
  }

  /// Another program has written under one of the names, and it knows nothing of claims.
  std::vector<fs::path> next_paths(Work& work, const std::vector<fs::path>& rendered) {
    claim_names(work, work.destination.number);
    for (std::size_t index = 0; index < rendered.size(); ++index) {
      if (rendered[index].empty() && !work.destination.to_write[index].empty()) throw StartAgain{};
    }
    return work.destination.to_write;
  }

  /// A file that was still being copied would leave short stems. One that was only retagged does no harm.
  void check_input_unchanged(const Work& work) const {
    const std::optional<std::string> revision = file_revision(work.job.input.file);
    if (!revision || revision == work.input_revision) return;
    if (audio_hash_of(work.job.input, workers_.stop) == work.song.profile.hash) return;
    throw file_error(work.job.input.file, "changed while it was being split; is it still being written?");
  }

  ExportResult separate(Work& work) {
    AudioSource& song = *work.song.decoded.audio;
    const FrameRange range = options_.excerpt.frames_of(song.shape());
    // In chunks, a range gives the same samples as the whole song would. One pass covers the range alone.
    const bool in_chunks = options_.separation.split;
    SourceRange excerpt(song, range.start, range.length());
    AudioSource& source = in_chunks ? song : excerpt;
    report_progress(Stage::separating, 0);
    const std::unique_ptr<AudioSource> stems =
        plan_.model.open(source, work.song.profile, options_.separation, workers_);
    ExportJob job{.stems = *stems,
                  .layout = plan_.model.layout(),
                  .origin = work.origin,
                  .options = options_.output,
                  .paths = work.destination.to_write,
                  .arrangement = work.arrangement,
                  .range = in_chunks ? range : FrameRange{0, range.length()},
                  .song = options_.separation.raw ? &source : nullptr,
                  .workers = workers_,
                  .before_commit = [&] { check_input_unchanged(work); }};
    job.on_progress = [this](ExportPass pass, double fraction) {
      report_progress(pass == ExportPass::rendering ? Stage::separating : Stage::rescaling, fraction);
    };
    if (!in_chunks) job.excerpt = range;
    job.all_paths = [&] { return work.destination.all; };
    if (!options_.overwrite) job.next_paths = [&] { return next_paths(work, job.paths); };
    return export_audio(job);
  }

  const Plan& plan_;
  const BatchOptions& options_;
  const Workers& workers_;
  const BatchListener& listener_;
  std::string settings_;
  ProtectedFiles written_;
  std::set<fs::path> planned_;  // the first name of each job
  std::set<fs::path> tidied_;
  std::size_t index_ = 0;
};

}  // namespace

BatchSummary run_batch(const Plan& plan, const Workers& workers, const BatchListener& listener) {
  return BatchRun(plan, workers, listener).run();
}

}  // namespace unbraid
