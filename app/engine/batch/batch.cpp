#include "app/engine/batch/batch.h"

#include <algorithm>

#include "app/engine/batch/fingerprint.h"
#include "app/engine/batch/job_names.h"
#include "app/engine/batch/name_claim.h"
#include "app/engine/export/error_names.h"
#include "app/engine/song/song.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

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
        settings_(settings_hash(plan.options, plan.model)),
        irreplaceable_(plan.inputs) {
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
  };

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
      remove_stale_claims(job.outputs);
      return {.kind = Kind::skipped, .outputs = job.outputs};
    }
    report({.kind = Kind::started});

    const fs::path& file = job.input.file;
    const AudioHashMemo memo(file);
    const Song song = open_song(
        file, {workers_.stop, [this](double fraction) { report_progress(Stage::decoding, fraction); }});
    const Profile& profile = song.profile;
    report_notices(song.decoded.notices);
    memo.remember(profile.hash);
    if (!job.input.audio_hash.empty() && job.input.audio_hash != profile.hash) {
      report_notices({"this is not the audio that the project was made with, so its edits may not fit"});
    }

    const std::string fingerprint = job_fingerprint(settings_, profile.hash);
    Origin origin{file, song.decoded.format, song.tags, plan_.model.name};
    origin.tags.set(kFingerprintTag, fingerprint);
    NameClaim claim;
    const Destination destination = claim_names(job, JobNames(plan_, job.input, origin), fingerprint, claim);
    if (std::ranges::all_of(destination.to_write, &fs::path::empty)) {
      return {.kind = Kind::skipped, .outputs = destination.all};
    }
    const ExportResult result =
        separate(*song.decoded.audio, profile, std::move(origin), destination.to_write);
    report_notices(result.notices);
    for (const fs::path& path : destination.all) {
      if (const std::optional<FileId> id = file_id(path)) irreplaceable_.insert(*id);
    }
    return {.kind = Kind::done, .outputs = destination.all, .shape = result.shape, .gain = result.gain};
  }

  /// The planned names, or if another worker has come first, the next that are to be had.
  Destination claim_names(const Job& job, const JobNames& names, const std::string& fingerprint,
                          NameClaim& claim) {
    const auto is_usable = [&](const Occupancy& found) {
      return options_.overwrite ? !found.irreplaceable : found.has_room_for(fingerprint);
    };
    for (int number = job.number;; ++number) {
      const std::vector<fs::path> paths = names.at(number);
      if (number > job.number && planned_.contains(paths.front())) continue;
      if (!is_usable(inspect_names(paths, irreplaceable_))) continue;
      if (!claim.acquire(paths, fingerprint, workers_.stop)) continue;
      const Occupancy found = inspect_names(paths, irreplaceable_);  // again, now that it cannot change
      if (!is_usable(found)) continue;
      Destination destination{paths, paths};
      for (std::size_t index = 0; index < paths.size(); ++index) {
        if (found.present[index] && !options_.overwrite) destination.to_write[index].clear();
      }
      return destination;
    }
  }

  ExportResult separate(AudioSource& song, const Profile& profile, Origin origin,
                        std::vector<fs::path> paths) {
    FrameRange range = options_.excerpt.frames_of(song.shape());
    // In chunks, a range gives the same samples as the whole song would. One pass covers the range alone.
    SourceRange excerpt(song, range.start, range.length());
    AudioSource& source = options_.separation.split ? song : excerpt;
    if (!options_.separation.split) range = {0, range.length()};
    report_progress(Stage::separating, 0);
    const std::unique_ptr<AudioSource> stems =
        plan_.model.open(source, profile, options_.separation, workers_);
    return export_audio(
        {.stems = *stems,
         .layout = plan_.model.layout(),
         .origin = std::move(origin),
         .options = options_.output,
         .paths = std::move(paths),
         .arrangement = options_.arrangement,
         .range = range,
         .song = options_.separation.raw ? &source : nullptr,
         .workers = workers_,
         .on_progress = [this](ExportPass pass, double fraction) {
           report_progress(pass == ExportPass::rendering ? Stage::separating : Stage::rescaling, fraction);
         }});
  }

  const Plan& plan_;
  const BatchOptions& options_;
  const Workers& workers_;
  const BatchListener& listener_;
  std::string settings_;
  std::set<FileId> irreplaceable_;  // the inputs, and what this run has written
  std::set<fs::path> planned_;      // the first name of each job
  std::size_t index_ = 0;
};

}  // namespace

BatchSummary run_batch(const Plan& plan, const Workers& workers, const BatchListener& listener) {
  return BatchRun(plan, workers, listener).run();
}

}  // namespace unbraid
