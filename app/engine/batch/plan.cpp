#include "app/engine/batch/plan.h"

#include <algorithm>
#include <array>
#include <map>

#include "app/engine/batch/fingerprint.h"
#include "app/engine/batch/job_names.h"
#include "app/engine/batch/name_claim.h"
#include "app/engine/export/name_template.h"
#include "dsp/base/error.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/signal/profile.h"
#include "model/separation/chunk_grid.h"

namespace unbraid {
namespace {

namespace fs = std::filesystem;

/// Inputs whose files would get the same names, such as a/01.mp3 and b/01.mp3.
struct Namesakes {
  JobNames names;
  std::vector<std::optional<std::size_t>> jobs;  // none for an input of another shard
};

/// One number that namesakes can take.
struct Slot {
  int number = 0;
  std::vector<fs::path> paths;
  Occupancy occupancy;
  bool taken = false;
};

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

class Planner {
 public:
  Planner(Plan& plan, std::stop_token stop)
      : plan_(plan),
        options_(plan.options),
        stop_(std::move(stop)),
        settings_(settings_hash(plan.options, plan.model)),
        names_need_tags_(parse_name_template(options_.output.template_text()).uses_tags()) {}

  void add(const Input& input, bool in_shard) {
    throw_if_stopped(stop_);
    Job job{.input = input, .state = input.error.empty() ? Job::State::pending : Job::State::failed};
    Origin origin{.file = input.file, .model = plan_.model.name};
    if (const std::optional<FileId> id = file_id(input.file)) plan_.inputs.insert(*id);
    if (in_shard || options_.output.keep_video)
      attempt(job, [&] { origin.format = probe_audio(input.file); });
    if (names_need_tags_) origin.tags = read_tags(input.file);
    attempt(job, [&] { measure(job, origin); });

    JobNames names(plan_, input, std::move(origin));
    const fs::path first = names.at(1).front();
    const auto [entry, is_new] = group_of_.emplace(first, groups_.size());
    if (is_new) groups_.push_back({std::move(names)});
    groups_[entry->second].jobs.push_back(in_shard ? std::optional(plan_.jobs.size()) : std::nullopt);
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
  void measure(Job& job, const Origin& origin) const {
    job.seconds = options_.excerpt.seconds_of(origin.format.seconds);
    if (!options_.separation.split && job.seconds > kMaxUnsplitSeconds + 1) {
      throw file_error(job.input.file,
                       concat("is too long for one pass: the limit is ", kMaxUnsplitSeconds, " s"));
    }
    job.bytes = estimated_export_bytes(options_.output, plan_.model.layout(), origin,
                                       job.seconds / options_.arrangement.speed);
  }

  /// The next number that the group could use: free, or written with these settings and so perhaps by it.
  /// What other shards write meanwhile does not change which numbers those are.
  Slot next_slot(const Namesakes& group, int& number) const {
    for (;;) {
      Slot slot{++number, group.names.at(number)};
      if (number > 1 && group_of_.contains(slot.paths.front())) continue;  // an input is called "Song (2)"
      slot.occupancy = inspect_names(slot.paths, plan_.inputs);
      const Occupancy& found = slot.occupancy;
      const bool ours = !found.foreign && (found.is_empty() || found.fingerprint.starts_with(settings_));
      if (options_.overwrite ? !found.irreplaceable : ours) return slot;
    }
  }

  void assign(const Namesakes& group) {
    // One slot for each namesake, and beyond those as many as earlier runs have used.
    int number = 0;
    std::vector<Slot> slots;
    std::multimap<std::string, std::size_t> by_fingerprint;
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
      auto [own, end] = by_fingerprint.equal_range(job_fingerprint(settings_, audio_hash(job.input.file)));
      // Copies of one song are told apart by their rank alone.
      const auto at_rank = std::find_if(own, end, [&](const auto& entry) { return entry.second == rank; });
      if (at_rank != end) own = at_rank;
      if (own == end) return;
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

  std::string audio_hash(const fs::path& file) const {
    const AudioHashMemo memo(file);
    if (std::optional<std::string> known = memo.recall()) return *known;
    std::string hash = scan_profile(*decode_audio(file, {.stop = stop_}).audio, stop_).hash;
    memo.remember(hash);
    return hash;
  }

  Plan& plan_;
  const BatchOptions& options_;
  std::stop_token stop_;
  std::string settings_;
  bool names_need_tags_;
  std::vector<Namesakes> groups_;
  std::map<fs::path, std::size_t> group_of_;  // by the first of the unnumbered names
};

std::vector<Disk> disks_for(const Plan& plan) {
  std::map<std::uint64_t, Disk> by_device;
  for (const Job& job : plan.jobs) {
    if (job.state != Job::State::pending) continue;
    const fs::path folder =
        plan.options.beside_source ? job.outputs.front().parent_path() : plan.options.folder;
    const fs::path existing = nearest_existing(folder);
    const auto [entry, is_new] = by_device.emplace(file_id(existing).value_or(FileId{}).device, Disk{folder});
    entry->second.needed_bytes += job.bytes;
    if (!is_new) continue;
    std::error_code unknown;
    const fs::space_info space = fs::space(existing, unknown);
    // Some network file systems give no size at all.
    entry->second.free_bytes =
        unknown || space.capacity == 0 ? INT64_MAX : static_cast<std::int64_t>(space.available);
  }
  std::vector<Disk> disks;
  disks.reserve(by_device.size());
  for (auto& [device, disk] : by_device) disks.push_back(std::move(disk));
  return disks;
}

}  // namespace

Plan plan_batch(std::span<const Input> inputs, const BatchOptions& options, const Model& model,
                const std::stop_token& stop) {
  options.validate();
  for (const PlannedNetwork& network : model.plan.networks) check_segment(network.info, options.separation);
  Plan plan{options, model};
  for (const fs::path& file : options.other_inputs) {
    if (const std::optional<FileId> id = file_id(file)) plan.inputs.insert(*id);
  }
  Planner planner(plan, stop);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    planner.add(inputs[index], options.shard.takes(index));
  if (!options.beside_source) check_writable_folder(options.folder / model.folder_name());
  planner.assign_names();
  plan.disks = disks_for(plan);
  return plan;
}

std::optional<std::string> check_space(const Plan& plan) {
  const AudioFormat format = plan.options.output.format;
  const bool exact =
      (format == AudioFormat::wav || format == AudioFormat::aiff) && !plan.options.output.keep_video;
  for (const Disk& disk : plan.disks) {
    if (disk.needed_bytes <= disk.free_bytes) continue;
    const std::string sizes = concat("the outputs need ", exact ? "" : "about ", size_text(disk.needed_bytes),
                                     ", and ", size_text(disk.free_bytes), " is free");
    if (exact)
      throw file_error(disk.folder, "not enough space on the disk: " + sizes, Error::Kind::disk_full);
    return file_error(disk.folder, "the disk may fill up: " + sizes).what();
  }
  return std::nullopt;
}

}  // namespace unbraid
