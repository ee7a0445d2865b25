#include "app/desktop/window/library_work.h"

#include <set>

#include "app/engine/analysis/analyse.h"
#include "dsp/os/cpu.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

/// The song that is playing and the two after it are kept, however small the cache.
constexpr std::size_t kLeastAhead = 3;
constexpr std::size_t kMostAhead = 100;
/// Six stereo stems of floats at 44.1 kHz, which leaves some room beside the usual four.
constexpr double kCacheBytesPerSecond = 6 * 2 * 4 * 44100;

}  // namespace

Workshop workshop_of(Services& services, Priority priority) {
  return {.library = services.library(),
          .cache = services.cache(),
          .usual_model = services.preferred_model(),
          .load_model = [&services](const std::string& name) { return services.model(name); },
          .workers = {&services.pool, priority}};
}

LibraryWork::LibraryWork(Services& services, Session& session, SongMemory& memory,
                         std::function<Leave()> leave)
    : services_(services), session_(session), memory_(memory), leave_(std::move(leave)) {
  connect(&timer_, &QTimer::timeout, this, &LibraryWork::advance);
  timer_.start(std::chrono::milliseconds(500));
}

void LibraryWork::aim_at(std::vector<PlannedSong> plans) {
  const EntryId playing = memory_.entry() ? memory_.entry()->id : 0;
  std::ranges::rotate(
      plans, std::ranges::find(plans, playing, [](const PlannedSong& plan) { return plan.entry.id; }));
  std::set<SongId> counted;
  double bytes = 0;
  coming_.clear();
  for (PlannedSong& plan : plans) {
    if (counted.insert(plan.song.id).second) bytes += plan.song.seconds * kCacheBytesPerSecond;
    const bool fits =
        bytes <= static_cast<double>(services_.preferences.cache_bytes()) && counted.size() <= kMostAhead;
    if (!fits && coming_.size() >= kLeastAhead) break;
    coming_.push_back(std::move(plan));
  }
  hold_stems();
}

void LibraryWork::hold_stems() {
  const StemCache cache = services_.cache();
  std::map<std::string, File> wanted;
  for (const PlannedSong& plan : coming_) {
    for (const std::string& key : plan.song.stems.keys) {
      wanted.insert(held_.extract(key));
      if (wanted.contains(key)) continue;
      if (std::optional<File> entry = cache.hold(key)) {
        wanted.emplace(key, std::move(*entry));
      } else {
        services_.library().songs.note_stems(plan.song.id, {});
      }
    }
  }
  held_ = std::move(wanted);
}

void LibraryWork::toggle_pause() {
  paused_ = !paused_;
  halt_.clear();
  failures_.clear();
  advance();
  emit changed();
}

void LibraryWork::reset() {
  stopper_.request_stop();
  running_.reset();
  coming_.clear();
  failures_.clear();
}

QString LibraryWork::activity() const {
  if (!halt_.isEmpty()) return tr("Stopped: %1").arg(halt_);
  const PlannedSong* const next = next_to_prepare();
  if (next == nullptr && unsurveyed_ == 0) return {};
  if (paused_) return tr("Work in the background is paused");
  return next != nullptr ? tr("Getting %1 ready").arg(to_qt(next->song.title))
                         : tr("Finding tempos and keys: %L1 to go").arg(unsurveyed_);
}

std::optional<double> LibraryWork::progress_of(EntryId entry) const {
  return running_ && running_->entry == entry ? std::optional(progress_) : std::nullopt;
}

QString LibraryWork::failure_of(const PlannedSong& plan) const {
  if (!plan.problem.empty()) return to_qt(plan.problem);
  const auto failure = failures_.find(plan.entry.id);
  return failure != failures_.end() && failure->second.sound == plan.sound ? failure->second.message
                                                                           : QString();
}

const PlannedSong* LibraryWork::next_to_prepare() const {
  const EntryId playing = memory_.entry() ? memory_.entry()->id : 0;
  const PlannedSong* last_resort = nullptr;
  for (const PlannedSong& plan : coming_) {
    if (plan.is_ready() || !failure_of(plan).isEmpty()) continue;
    if (plan.entry.id != playing) return &plan;
    last_resort = &plan;  // its level is settled for this time
  }
  return last_resort;
}

std::optional<LibraryWork::Job> LibraryWork::next_job() const {
  const std::shared_ptr<Track>& track = session_.track();
  const bool editor_is_busy = track && track->progress() < 1 && !track->failure();
  const Leave leave = leave_();
  if (paused_ || editor_is_busy || leave == Leave::nothing) return std::nullopt;
  if (const PlannedSong* const plan = next_to_prepare()) return Job{plan->entry.id, plan->song.id};
  if (leave == Leave::sets_only) return std::nullopt;
  if (running_ && !running_->entry) return running_;
  const std::optional<SongId> song = services_.library().songs.next_to_survey(memory_.song());
  return song ? std::optional(Job{.song = *song}) : std::nullopt;
}

/// The editor listens to its own song.
void LibraryWork::survey_open_song() {
  Songs& songs = services_.library().songs;
  const std::optional<LibrarySong> song = memory_.song() ? songs.get(*memory_.song()) : std::nullopt;
  if (!song || song->surveyed) return;
  if (const auto analysis = cached_analysis(session_.song()->profile)) songs.note_survey(song->id, *analysis);
}

void LibraryWork::advance() {
  std::optional<Job> wanted;
  try {
    if (!paused_) survey_open_song();
    unsurveyed_ = services_.library().songs.count_to_survey();
    wanted = next_job();
  } catch (const Error& error) {
    paused_ = true;
    halt_ = error.what();
  }
  const bool job_differs = wanted != running_;
  if (job_differs) {
    stopper_.request_stop();
    running_ = wanted;
    if (wanted) start(*wanted);
  }
  const bool activity_differs = std::exchange(told_activity_, activity()) != activity();
  if (job_differs || activity_differs) emit changed();
}

void LibraryWork::start(const Job& job) {
  progress_ = 0;
  const auto work = [this, job, workshop = workshop_of(services_, Priority::queue)](
                        const std::stop_token& stop) mutable -> Tasks::Sequel {
    lower_thread_priority();
    workshop.workers.stop = stop;
    const auto report = [&](double fraction) {
      tasks_.post(stop, [this, fraction] {
        progress_ = fraction;
        emit changed();
      });
    };
    job.entry ? prepare_entry(workshop, *job.entry, report) : survey_song(workshop, job.song);
    return [this, job] {
      running_.reset();
      // Surveys can end many times a second, so the page shows them when it next polls.
      if (job.entry) emit entry_prepared();
      advance();
    };
  };
  const std::string sound = job.entry ? next_to_prepare()->sound : "";
  stopper_ = tasks_.start(work, [this, job, sound](const QString& message) {
    running_.reset();
    if (job.entry) {
      failures_[*job.entry] = {sound, message};
    } else {
      paused_ = true;  // it is not the song's fault, so the next would fail too
      halt_ = message;
    }
    emit changed();
  });
}

}  // namespace unbraid
