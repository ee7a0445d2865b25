#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "app/plugin/core/signal_path.h"
#include "app/plugin/core/state.h"
#include "app/plugin/core/status.h"

namespace unbraid::plugin {

/// One instance of the plugin, without its host or its editor. It loads no model until it is given audio.
/// Any thread but an audio callback may call any method, unless the method says otherwise.
class Engine {
 public:
  explicit Engine(ModelFinder find_model = shared_model);

  /// Not at the same time as `process`.
  void prepare(Format format);

  /// The audio callback. Unless the host is bouncing, it does not allocate, free, lock or touch a file.
  /// Before `prepare`, or if the input has other channels than were prepared, it returns false and does
  /// nothing.
  bool process(const Buses& buses, const Transport& transport, const Controls& controls);

  // Safe in an audio callback too.

  /// The next block continues nothing.
  void reset() { must_reset_ = true; }
  void set_mode(Mode mode) { planner_.set_active(mode == Mode::capture); }
  Mode mode() const { return planner_.is_active() ? Mode::capture : Mode::live; }
  /// Makes `latency` true for a rate that is about to be prepared.
  void expect_rate(int rate);
  Frame latency() const { return mode() == Mode::live ? live_latency(rate_) : 0; }
  /// Rises whenever there is something new to save, other than the settings.
  Index revision() const { return capture_.revision() + model_changes_; }

  /// The host has stopped calling for now.
  void release();

  /// The model for captures.
  void set_model(const std::string& name);
  void add_clip(const Clip& clip);
  /// Forgets the capture. Songs that were saved with it keep it.
  void clear_capture();
  /// Lays what was cleared last over anything that has been captured since.
  void undo_clear();

  /// The state for the host, whose recordings are from now on permanent. State that could not be read comes
  /// back as it was given.
  std::string save(const Settings& settings);
  /// Nothing if the state cannot be read. The engine then passes the dry signal until `start_afresh`.
  std::optional<Settings> restore(std::string_view bytes);
  void start_afresh();

  Status status();
  /// The largest sample of a stem since the last call.
  float take_peak(int stem);
  /// Keeps the takes' overviews up to date from now on.
  void draw_overviews() { planner_.draw_overviews(); }

  /// Null before `prepare`.
  std::shared_ptr<SignalPath> signal_path() const;

 private:
  void replace_capture(Clips clips);
  Clips take_cleared();

  Capture capture_;
  std::shared_ptr<LazyModel> live_model_;
  TakePlanner planner_;
  std::atomic<int> rate_ = Format().rate;
  std::atomic<bool> must_reset_ = false;
  std::atomic<bool> is_locked_ = false;  // by state that could not be read
  std::atomic<Index> model_changes_ = 0;
  Problem save_problem_;

  mutable std::mutex mutex_;  // guards the members below, but the callback needs no lock to use the path
  std::shared_ptr<SignalPath> path_;
  Clips cleared_;  // which keeps their recordings, even those that were never saved
  std::string unreadable_bytes_;
  std::string unreadable_reason_;
};

}  // namespace unbraid::plugin
