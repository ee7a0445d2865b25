#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <thread>

#include "app/engine/batch/batch.h"
#include "app/engine/queue/item_index.h"
#include "app/engine/queue/item_job.h"
#include "app/engine/queue/saved_queue.h"
#include "dsp/os/file.h"

namespace unbraid {

using ItemIds = std::set<std::uint64_t>;

struct QueueStatus {
  QueueItems items;
  bool running = false;
  bool scanning = false;
  /// Why the whole queue has paused itself, or could not be loaded or saved.
  std::string problem;
};

/// Files waiting to be split, worked through one at a time behind every other job on the pool, and kept in a
/// file across restarts. Scanning, separating and saving each have a thread, so no method waits for a disk.
class BatchQueue {
 public:
  /// It starts paused, with what `file` holds. If another process has that file, this queue is not saved.
  /// `load_model` is called on the queue's thread. The pool must outlive it.
  BatchQueue(std::filesystem::path file, ThreadPool& pool, ModelLoader load_model);
  ~BatchQueue();

  std::optional<QueueSettings> settings() const;
  void set_settings(QueueSettings settings);

  /// Files, folders and projects. A file that is already waiting or running is not added again.
  void add(std::vector<std::filesystem::path> paths);

  /// It needs settings, and pauses by itself when nothing is left.
  void start();
  /// The file that is running keeps its progress.
  void pause();

  void cancel(const ItemIds& ids);
  void retry(const ItemIds& ids);
  /// From 0. Those that are not running wait to be split again, from that audio track.
  void choose_track(const ItemIds& ids, int track);
  /// Those that it changes wait to be split again, even one that is running.
  void set_own_settings(const ItemIds& ids, const OwnSettings& own);
  void remove(const ItemIds& ids);
  /// Towards the front if `places` is negative. The items keep their order.
  void move(const ItemIds& ids, Index places);

  /// Rises whenever the status changes.
  std::uint64_t revision() const;
  QueueStatus status() const;

 private:
  using Lock = std::unique_lock<std::mutex>;
  using Clock = std::chrono::steady_clock;

  void load();
  /// With the lock held.
  void note_change(bool worth_saving = true);
  void update(const ItemIds& ids, const std::function<void(QueueItem&)>& change, bool worth_saving = true);
  void note_finished(const std::shared_ptr<const QueueItem>& item);

  void scan(const std::stop_token& stop);
  void save(const std::stop_token& stop);
  void work(const std::stop_token& stop);
  std::optional<ItemJob> prepare(const QueueItem& item, const QueueSettings& settings,
                                 const std::stop_token& stop);
  void run_item(const QueueItem& item, const QueueSettings& settings, const std::stop_token& stop);
  void protect_new_files();
  void follow(std::uint64_t id, const BatchEvent& event, const std::stop_token& stop);

  std::filesystem::path file_;
  ThreadPool& pool_;
  ModelLoader load_model_;
  std::optional<File> file_lock_;
  // The worker's.
  BatchEvent::Stage stage_ = BatchEvent::Stage::decoding;
  Clock::time_point pass_since_;
  ProtectedFiles protected_;  // every item's input and outputs, but for `unprotected_`

  mutable std::mutex mutex_;  // guards the members below
  std::condition_variable_any changed_;
  SavedQueue queue_;
  ItemIndex index_{queue_.items};
  QueueItems unprotected_;
  bool protection_is_stale_ = true;  // it may hold items that have gone
  std::size_t finished_since_saving_ = 0;
  std::deque<std::vector<std::filesystem::path>> to_scan_;
  std::uint64_t last_id_ = 0;
  std::uint64_t revision_ = 1;
  bool unsaved_ = false;
  bool running_ = false;
  std::string problem_;
  std::uint64_t current_id_ = 0;
  std::stop_source current_stop_;

  std::jthread saver_;  // ends last, with a final save
  std::jthread scanner_;
  std::jthread worker_;
};

}  // namespace unbraid
