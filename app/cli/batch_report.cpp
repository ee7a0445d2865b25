#include "app/cli/batch_report.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

// In the order of their enumerations.
constexpr std::array<std::string_view, 3> kStateNames{"pending", "complete", "failed"};
constexpr std::array<std::string_view, 4> kStageNames{"decoding", "separating", "rescaling", "analysing"};
constexpr std::array<std::string_view, 3> kEndNames{"finished", "cancelled", "disk_full"};

/// "folder/{a,b}.wav" for folder/a.wav and folder/b.wav.
std::string abbreviated(const std::vector<std::filesystem::path>& paths) {
  std::vector<std::string> names(paths.size());
  std::ranges::transform(paths, names.begin(), [](const auto& path) { return path.string(); });
  const std::string first = names.front();
  if (names.size() == 1) return names.front();
  std::size_t start = first.size();
  std::size_t end = first.size();
  for (const std::string& name : names) {
    start = std::min<std::size_t>(start, std::ranges::mismatch(first, name).in1 - first.begin());
    end = std::min<std::size_t>(
        end, std::mismatch(first.rbegin(), first.rend(), name.rbegin(), name.rend()).first - first.rbegin());
  }
  // Only whole words are shared, so that "vocals" and "no_vocals" both stay readable.
  start = start == 0 ? 0 : first.find_last_of("/ (", start - 1) + 1;
  end =
      first.size() - std::min(first.find_first_of("/ .)", std::max(first.size() - end, start)), first.size());
  for (std::string& name : names) name = name.substr(start, name.size() - start - end);
  return concat(first.substr(0, start), '{', join(names, ","), '}', first.substr(first.size() - end));
}

std::string shown_name(const Input& input) {
  return input.label.empty() ? input.file.string() : "standard input";
}

/// A message without the name of the file that stands in for a pipe.
std::string shown_message(const Input& input, std::string message) {
  const std::string hidden = printable(input.file.string());
  return !input.label.empty() && message.starts_with(hidden)
             ? message.replace(0, hidden.size(), shown_name(input))
             : message;
}

std::string elapsed_text(double seconds) {
  return seconds < 59.95 ? fixed(seconds, 1) + " s" : clock_text(seconds);
}

}  // namespace

BatchReport::BatchReport(const Plan& plan, Output& output)
    : plan_(plan), output_(output), seconds_before_(1) {
  for (const Job& job : plan.jobs) {
    seconds_before_.push_back(seconds_before_.back() + (job.state == Job::State::pending ? job.seconds : 0));
  }
}

void BatchReport::show_plan(bool every_job) {
  if (every_job) {
    for (const Job& job : plan_.jobs) show_planned(job);
  }
  const auto pending = std::ranges::count(plan_.jobs, Job::State::pending, &Job::state);
  const auto complete = std::ranges::count(plan_.jobs, Job::State::complete, &Job::state);
  std::int64_t bytes = 0;
  std::int64_t least_free = INT64_MAX;
  for (const Disk& disk : plan_.disks) {
    bytes += disk.needed_bytes;
    least_free = std::min(least_free, disk.free_bytes);
  }
  JsonObject event =
      json_event("plan").text("model", plan_.model.name).integer("jobs", std::ssize(plan_.jobs));
  event.integer("pending", pending).integer("complete", complete);
  event.number("audio_seconds", seconds_before_.back(), 3).integer("bytes", bytes);
  output_.event(least_free == INT64_MAX ? event.null("free_bytes") : event.integer("free_bytes", least_free));

  const std::string line =
      concat(counted(pending, "song"), " to split with ", plan_.model.name, ": ",
             clock_text(seconds_before_.back()), " of audio, about ", size_text(bytes), " to write",
             least_free == INT64_MAX ? "" : concat(", ", size_text(least_free), " free"),
             complete > 0 ? concat("; ", complete, " already done") : "");
  if (every_job) {
    output_.result(line);
  } else if (pending > 1) {
    output_.status(line);
  } else {
    output_.detail(line);
  }
}

void BatchReport::show_planned(const Job& job) {
  JsonObject event = job_event("planned", &job - plan_.jobs.data());
  event.text("state", kStateNames[static_cast<int>(job.state)]);
  if (job.state == Job::State::failed) {
    const std::string message = shown_message(job.input, job.input.error);
    output_.event(event.text("message", message));
    return output_.problem(message);
  }
  output_.event(event.paths("outputs", job.outputs)
                    .number("audio_seconds", job.seconds, 3)
                    .integer("bytes", job.bytes));
  const bool complete = job.state == Job::State::complete;
  output_.result(concat(shown_name(job.input), " (", clock_text(job.seconds), ", ",
                        complete ? "already done, will be skipped" : size_text(job.bytes), ")"));
  for (const std::filesystem::path& path : job.outputs) output_.result("  " + path.string());
}

void BatchReport::show(const BatchEvent& event) {
  const std::string input = shown_name(plan_.jobs[event.job].input);
  const std::string message = shown_message(plan_.jobs[event.job].input, event.message);
  switch (event.kind) {
    case BatchEvent::Kind::started:
      job_time_ = {};
      output_.event(job_event("started", event.job));
      return output_.detail(concat(counter(event.job), "Splitting ", input));
    case BatchEvent::Kind::progress:
      return show_progress(event);
    case BatchEvent::Kind::notice:
      output_.event(job_event("notice", event.job).text("message", event.message));
      return output_.problem(concat(input, ": warning: ", event.message));
    case BatchEvent::Kind::done:
      return show_done(event);
    case BatchEvent::Kind::skipped:
      output_.event(job_event("skipped", event.job).paths("outputs", event.outputs));
      return output_.status(
          concat(counter(event.job), input, ": skipped, already done in ", abbreviated(event.outputs)));
    case BatchEvent::Kind::failed:
      output_.event(job_event("failed", event.job).text("message", message));
      return output_.problem(message);
  }
}

void BatchReport::show_progress(const BatchEvent& event) {
  const bool separating = event.stage == BatchEvent::Stage::separating;
  if (separating && !since_separating_) since_separating_.emplace();
  if (!output_.is_progress_due()) return;
  const std::string_view stage = kStageNames[static_cast<int>(event.stage)];
  // The time left is the whole batch's, at the pace of the audio separated so far.
  const double share = separating ? event.fraction : event.stage == BatchEvent::Stage::rescaling ? 1 : 0;
  const double done = std::lerp(seconds_before_[event.job], seconds_before_[event.job + 1], share);
  std::optional<double> left;
  if (since_separating_ && done < seconds_before_.back()) {
    left = seconds_left(since_separating_->seconds(), done / seconds_before_.back());
  }

  JsonObject json =
      job_event("progress", event.job).text("stage", stage).number("fraction", event.fraction, 4);
  output_.event(left ? json.number("seconds_left", *left, 1) : json.null("seconds_left"));
  const std::string name = plan_.jobs[event.job].input.file.filename().string();
  output_.progress(concat(counter(event.job), separating ? "" : concat(stage, ' '), name), event.fraction,
                   left);
}

void BatchReport::show_done(const BatchEvent& event) {
  JsonObject json = job_event("done", event.job).paths("outputs", event.outputs);
  json.integer("rate", event.shape.rate)
      .integer("channels", event.shape.channels)
      .integer("frames", event.shape.frames);
  output_.event(json.number("gain", event.gain, 7).number("seconds", job_time_.seconds(), 3));
  output_.status(concat(counter(event.job), shown_name(plan_.jobs[event.job].input), " -> ",
                        abbreviated(event.outputs)));
}

JsonObject BatchReport::job_event(std::string_view name, std::size_t job) const {
  const Input& input = plan_.jobs[job].input;
  return json_event(name).text("input", input.label.empty() ? input.file.string() : input.label);
}

std::string BatchReport::counter(std::size_t job) const {
  return plan_.jobs.size() > 1 ? concat('[', job + 1, '/', plan_.jobs.size(), "] ") : "";
}

void show_summary(const BatchSummary& summary, const std::string& model, const std::string& fallback,
                  double seconds, Output& output) {
  JsonObject json = json_event("summary").text("end", kEndNames[static_cast<int>(summary.end)]);
  json.integer("done", summary.done).integer("skipped", summary.skipped).integer("failed", summary.failed);
  json.integer("left", summary.left).text("model", model).boolean("fallback", !fallback.empty());
  output.event(json.number("seconds", seconds, 3));
  if (summary.failed == 1 && summary.done + summary.skipped + summary.left == 0)
    return;  // the error said it all

  const auto clause = [](int count, std::string_view what) {
    return count > 0 ? concat(", ", count, ' ', what) : "";
  };
  const bool finished = summary.end == BatchSummary::End::finished;
  output.status(concat(finished ? "Done" : "Stopped", " in ", elapsed_text(seconds), ": ", summary.done,
                       " split", model.empty() ? "" : " with ", model, clause(summary.skipped, "skipped"),
                       clause(summary.failed, "failed"), clause(summary.left, "left"),
                       finished ? "." : ". The same command will resume.",
                       fallback.empty() ? "" : " " + fallback));
}

}  // namespace unbraid::cli
