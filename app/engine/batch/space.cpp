#include "app/engine/batch/space.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "app/engine/export/output_form.h"
#include "dsp/base/error.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

std::uint64_t device_of(const std::filesystem::path& folder) {
  return file_id(nearest_existing(folder)).value_or(FileId{}).device;
}

Disk disk_at(const std::filesystem::path& folder) {
  std::error_code unknown;
  const std::filesystem::space_info space = std::filesystem::space(nearest_existing(folder), unknown);
  // Some network file systems give no size at all.
  return {
      .folder = folder,
      .free_bytes = unknown || space.capacity == 0 ? INT64_MAX : static_cast<std::int64_t>(space.available)};
}

/// None if no scratch file can be made, which the first job will report.
std::optional<Disk> scratch_disk() {
  try {
    return disk_at(File::scratch().path());
  } catch (const Error&) {
    return std::nullopt;
  }
}

bool has_exact_size(const ExportOptions& output) {
  return (output.format == AudioFormat::wav || output.format == AudioFormat::aiff) && !output.keep_video;
}

}  // namespace

std::int64_t scratch_bytes_for(const Plan& plan, const Origin& origin, double seconds) {
  const ExportOptions& output = plan.options.output;
  const StemLayout& layout = plan.model.layout();
  const Encoding encoding = output_form(output, origin).encoding;
  const int channels = std::min(origin.format.channels, 2);
  double samples = origin.format.seconds * origin.format.rate * channels;
  for (const StagePlan& stage : plan.model.plan.stages) {
    const auto is_split = [&](const StageOutput& stem) { return layout.is_parent(stem.id); };
    if (std::ranges::none_of(stage.outputs, is_split)) continue;
    samples += seconds * origin.format.rate * channels * static_cast<double>(stage.outputs.size());
  }
  if (output.may_change_level(encoding)) {
    const std::size_t spilled = output.format == AudioFormat::stem
                                    ? 2 * ni_stem_parts(layout).size()
                                    : channels * export_parts(output, layout).size();
    samples += seconds / plan.options.arrangement.speed * nearest_rate(encoding.format, origin.format.rate) *
               static_cast<double>(spilled);
  }
  return std::llround(samples * sizeof(float));
}

void measure_disks(Plan& plan) {
  if (std::ranges::count(plan.jobs, Job::State::pending, &Job::state) == 0) return;
  const std::optional<Disk> scratch = scratch_disk();
  const std::optional<std::uint64_t> scratch_device =
      scratch ? std::optional(device_of(scratch->folder)) : std::nullopt;
  std::map<std::uint64_t, Disk> by_device;
  for (Job& job : plan.jobs) {
    if (job.state != Job::State::pending) continue;
    const std::filesystem::path folder =
        plan.options.beside_source ? job.outputs.front().parent_path() : plan.options.folder;
    const std::uint64_t device = device_of(folder);
    if (!by_device.contains(device)) by_device[device] = disk_at(folder);
    Disk& disk = by_device[device];

    const bool shares_disk = device == scratch_device;
    const std::int64_t alone =
        job.scratch_bytes + (shares_disk && has_exact_size(plan.options.output) ? job.bytes : 0);
    // Outputs that are too large by themselves are left to check_space().
    if (scratch && alone > scratch->free_bytes && job.bytes <= disk.free_bytes) {
      job.state = Job::State::failed;
      job.input.error =
          file_error(job.input.file, concat("not enough space on the disk of ", scratch->folder.string(),
                                            ": with its scratch files it needs ", size_text(alone), ", and ",
                                            size_text(scratch->free_bytes), " is free"))
              .what();
      continue;
    }
    disk.needed_bytes += job.bytes;
    disk.peak_bytes = std::max(disk.peak_bytes, disk.needed_bytes + (shares_disk ? job.scratch_bytes : 0));
  }
  for (auto& [device, disk] : by_device) plan.disks.push_back(std::move(disk));
}

std::optional<std::string> check_space(const Plan& plan) {
  const bool exact = has_exact_size(plan.options.output);
  for (const Disk& disk : plan.disks) {
    const bool outputs_fit = disk.needed_bytes <= disk.free_bytes;
    if (outputs_fit && disk.peak_bytes <= disk.free_bytes) continue;
    const std::string sizes =
        concat(outputs_fit ? "the outputs and scratch files need " : "the outputs need ",
               exact ? "" : "about ", size_text(outputs_fit ? disk.peak_bytes : disk.needed_bytes), ", and ",
               size_text(disk.free_bytes), " is free");
    if (exact)
      throw file_error(disk.folder, "not enough space on the disk: " + sizes, Error::Kind::disk_full);
    return file_error(disk.folder, "the disk may fill up: " + sizes).what();
  }
  return std::nullopt;
}

}  // namespace unbraid
