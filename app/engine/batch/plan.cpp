#include "app/engine/batch/plan.h"

#include <algorithm>
#include <map>

#include "app/engine/analysis/analyse.h"
#include "app/engine/batch/fingerprint.h"
#include "app/engine/batch/job_names.h"
#include "app/engine/batch/name_claim.h"
#include "app/engine/batch/picture_check.h"
#include "app/engine/batch/space.h"
#include "app/engine/export/error_names.h"
#include "app/engine/export/music.h"
#include "app/engine/export/name_template.h"
#include "app/engine/song/song.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "model/separation/chunk_grid.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// Inputs whose files would get the same names, such as a/01.mp3 and b/01.mp3.
struct Namesakes {
  JobNames names;
  std::vector<std::optional<std::size_t>> jobs;  // none for an input of another shard
  std::vector<Input> inputs;                     // of every shard
};

/// One number that namesakes can take.
struct Slot {
  int number = 0;
  std::vector<fs::path> paths;
  Occupancy occupancy;
  bool taken = false;
};

/// Those that were written with the batch's settings, by their fingerprints.
using SlotIndex = std::multimap<std::string, std::size_t>;

/// Marks the job as failed if `step` fails for a reason of its own.
template <class Step>
void attempt(Job& job, const Step& step) {
  try {
    if (job.state != Job::State::failed) step();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failed) throw;
    job.state = Job::State::failed;
    job.input.error = error.what();
  }
}

bool names_need_analysis(const ExportOptions& output) {
  const NameTemplate pattern = parse_name_template(output.template_text());
  return (pattern.uses(NameField::bpm) && (output.tag_analysis || output.target_bpm)) ||
         (pattern.uses(NameField::key) && (output.tag_analysis || output.target_key));
}

class Planner {
 public:
  Planner(Plan& plan, std::stop_token stop, ThreadPool* pool)
      : plan_(plan),
        options_(plan.options),
        stop_(std::move(stop)),
        pool_(pool),
        settings_(settings_hash(plan.options, plan.model)),
        names_need_tags_(parse_name_template(options_.output.template_text()).uses_tags()) {}

  void add(Input input, bool in_shard) {
    throw_if_stopped(stop_);
    if (options_.audio_track) input.audio_track = options_.audio_track;
    Job job{.input = input, .state = input.error.empty() ? Job::State::pending : Job::State::failed};
    Origin origin{.file = input.file,
                  .model = plan_.model.name,
                  .speed = options_.arrangement.speed,
                  .semitones = options_.arrangement.semitones};
    plan_.inputs.add(input.file);
    if (in_shard || options_.output.keep_video)
      attempt(job, [&] { origin.format = probe_audio(input.file, input.audio_track); });
    if (names_need_tags_) origin.tags = read_tags(input.file);
    if (names_need_analysis(options_.output)) attempt(job, [&] { name_by_music(input, origin); });
    attempt(job, [&] { measure(job, origin); });

    JobNames names(plan_, input, std::move(origin));
    const fs::path first = names.at(1).front();
    const auto [entry, is_new] = group_of_.emplace(first, groups_.size());
    if (is_new) groups_.push_back({std::move(names)});
    groups_[entry->second].jobs.push_back(in_shard ? std::optional(plan_.jobs.size()) : std::nullopt);
    groups_[entry->second].inputs.push_back(std::move(input));
    if (in_shard) plan_.jobs.push_back(std::move(job));
  }

  void assign_names() {
    for (const Namesakes& group : groups_) {
      throw_if_stopped(stop_);
      if (std::ranges::none_of(group.jobs, [](const auto& job) { return job.has_value(); })) continue;
      try {
        assign(group);
      } catch (const Error& error) {
        for (const auto& index : group.jobs) {
          if (index) attempt(plan_.jobs[*index], [&] { throw error; });
        }
      }
    }
  }

 private:
  /// The analysis is cached, so the run does not repeat it.
  void name_by_music(const Input& input, Origin& origin) const {
    Arrangement arrangement = options_.arrangement;
    const auto analyse = [&] {
      const Song song = open_song(input.file, {.stop = stop_, .stream = input.audio_track});
      return analyse_song(*song.decoded.audio, song.profile, {{.pool = pool_, .stop = stop_}});
    };
    try {
      fit_to_music(options_.output, arrangement, origin, analyse);
    } catch (const Error& error) {
      throw Error(naming_once(input.file, error.what()), error.kind());
    }
  }

  void measure(Job& job, const Origin& origin) const {
    job.seconds = options_.excerpt.seconds_of(origin.format.seconds);
    // The header's length is an estimate, so what is just past the limit is left for the run to refuse.
    const int shifts = options_.separation.shifts;
    if (const double limit = kMaxUnsplitSeconds / shifts;
        !options_.separation.split && job.seconds > limit + 1) {
      throw file_error(job.input.file, concat("is too long for one pass: the limit is ", fixed(limit, 0),
                                              " s", shifts > 1 ? concat(" with ", shifts, " shifts") : ""));
    }
    job.scratch_bytes = scratch_bytes_for(plan_, origin, job.seconds);
    job.bytes = estimated_export_bytes(options_.output, plan_.model.layout(), origin,
                                       job.seconds / options_.arrangement.speed);
  }

  /// The next number that the group could use: free, or written with these settings and so perhaps by it.
  /// What other shards write meanwhile does not change which numbers those are.
  Slot next_slot(const Namesakes& group, int& number) const {
    for (;;) {
      Slot slot{++number, group.names.at(number)};
      if (number > 1 && group_of_.contains(slot.paths.front())) continue;  // an input is called "Song (2)"
      slot.occupancy =
          inspect_names(slot.paths, [this](const fs::path& path) { return plan_.protects(path); });
      const Occupancy& found = slot.occupancy;
      const bool ours = !found.foreign && (found.is_empty() || found.fingerprint.starts_with(settings_));
      if (options_.overwrite ? !found.irreplaceable : ours) return slot;
    }
  }

  void assign(const Namesakes& group) {
    // One slot for each namesake, and beyond those as many as earlier runs have used.
    int number = 0;
    std::vector<Slot> slots;
    SlotIndex by_fingerprint;
    for (bool used = true; used || slots.size() < group.jobs.size();) {
      const std::string fingerprint = slots.emplace_back(next_slot(group, number)).occupancy.fingerprint;
      used = !options_.overwrite && !fingerprint.empty();
      if (used && fingerprint.starts_with(settings_)) by_fingerprint.emplace(fingerprint, slots.size() - 1);
    }
    const auto for_each_unnamed = [&](const auto& step) {
      for (std::size_t rank = 0; rank < group.jobs.size(); ++rank) {
        if (!group.jobs[rank]) continue;
        Job& job = plan_.jobs[*group.jobs[rank]];
        if (job.outputs.empty()) attempt(job, [&] { step(job, rank); });
      }
    };
    const auto is_free = [&](const Slot& slot) {
      return !slot.taken && (options_.overwrite || slot.occupancy.is_empty());
    };

    // Each takes the slot that it has written to before, or else the one of its rank, or else any that is
    // left.
    for_each_unnamed([&](Job& job, std::size_t rank) {
      if (by_fingerprint.empty()) return;
      auto own = own_slot(group, rank, slots, by_fingerprint, audio_hash_of(job.input, stop_));
      if (own == by_fingerprint.end() && options_.output.keep_video) {
        own = own_slot(group, rank, slots, by_fingerprint, former_video_audio_hash(job.input, stop_));
        if (own != by_fingerprint.end() && !slots[own->second].occupancy.is_complete()) return;
      }
      if (own == by_fingerprint.end()) return;
      take(slots[own->second], job);
      by_fingerprint.erase(own);
    });
    for_each_unnamed([&](Job& job, std::size_t rank) {
      if (is_free(slots[rank])) take(slots[rank], job);
    });
    std::size_t spare = 0;
    for_each_unnamed([&](Job& job, std::size_t) {
      for (;; ++spare) {
        if (spare == slots.size()) slots.push_back(next_slot(group, number));
        const bool of_another_shard = spare < group.jobs.size() && !group.jobs[spare];
        if (is_free(slots[spare]) && !of_another_shard) return take(slots[spare], job);
      }
    });
  }

  void take(Slot& slot, Job& job) const {
    slot.taken = true;
    job.number = slot.number;
    job.outputs = slot.paths;
    const std::vector<bool>& present = slot.occupancy.present;
    job.bytes = job.bytes * std::ranges::count(present, false) / std::ssize(present);
    if (!options_.overwrite && slot.occupancy.is_complete()) job.state = Job::State::complete;
  }

  /// The slot in which the job of that rank has written before. Copies of one song are told apart by their
  /// rank alone, so a job prefers its own, and leaves another shard's copy its own too.
  SlotIndex::const_iterator own_slot(const Namesakes& group, std::size_t rank, const std::vector<Slot>& slots,
                                     const SlotIndex& index, const std::string& audio_hash) const {
    PictureCheck picture(group.inputs[rank], options_.output, stop_);
    const auto [first, last] = index.equal_range(job_fingerprint(settings_, audio_hash));
    auto own = std::find_if(first, last, [&](const auto& entry) {
      return entry.second == rank && picture.matches(slots[rank].paths);
    });
    if (own != last) return own;
    own = std::find_if(first, last, [&](const auto& entry) {
      const std::size_t other = entry.second;
      const bool of_another_shard = other < group.jobs.size() && !group.jobs[other];
      return !(of_another_shard && has_audio(group.inputs[other], audio_hash)) &&
             picture.matches(slots[other].paths);
    });
    return own != last ? own : index.end();
  }

  bool has_audio(const Input& input, const std::string& hash) const {
    try {
      return audio_hash_of(input, stop_) == hash;
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::failed) throw;
      return false;  // its own shard will report it
    }
  }

  Plan& plan_;
  const BatchOptions& options_;
  std::stop_token stop_;
  ThreadPool* pool_;
  std::string settings_;
  bool names_need_tags_;
  std::vector<Namesakes> groups_;
  std::map<fs::path, std::size_t> group_of_;  // by the first of the unnumbered names
};

}  // namespace

Plan plan_batch(std::span<const Input> inputs, const BatchOptions& options, const Model& model,
                const std::stop_token& stop, ThreadPool* pool) {
  options.validate();
  for (const PlannedNetwork& network : model.plan.networks) check_segment(network.info, options.separation);
  Plan plan{options, model};
  for (const fs::path& file : options.other_inputs) plan.inputs.add(file);
  Planner planner(plan, stop, pool);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    planner.add(inputs[index], options.shard.takes(index));
  if (!options.beside_source) check_writable_folder(JobNames(plan, {}, {}).folder());
  planner.assign_names();
  measure_disks(plan);
  return plan;
}

}  // namespace unbraid
