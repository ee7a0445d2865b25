#pragma once

#include <array>
#include <atomic>
#include <limits>
#include <vector>

#include "app/plugin/core/stem_page.h"
#include "app/plugin/core/take_planner.h"

namespace unbraid::plugin {

/// Keeps the stems that the callback is about to need in memory, on a thread of its own: those after the
/// playhead, and those at the places to which the host is likely to jump back.
class PageCache {
 public:
  PageCache(Format format, TakePlanner& planner);

  // For the callback. They never wait.

  /// Call with every slice, playing or not.
  void follow(Frame position, bool starts_pass);
  void expect_jump_to(Frame position) { loop_start_ = floor_div(position, kPageFrames); }
  /// Null if it is not in memory. It stays as it is until the next call.
  const StemPage* find(Index page);

  /// For any other thread: whether the stems from `position` are in memory, final and up to date.
  bool is_ready_at(Frame position);
  std::string problem() const { return worker_.problem(); }

 private:
  static constexpr Index kNoPage = std::numeric_limits<Index>::min();
  static constexpr Index kPassStarts = 3;

  /// The worker changes a slot only after it has cleared `page` and then seen that the slot is not `in_use_`.
  /// The callback sets `in_use_`, and then checks that `page` still stands.
  struct Slot {
    std::atomic<Index> page = kNoPage;
    StemPage contents;
    Index plan = 0;         // the worker's: which takes it was filled from
    Index last_wanted = 0;  // the worker's
  };

  Worker::Pause work(const std::stop_token& stop);
  std::vector<Index> wanted_pages() const;
  Slot* slot_of(Index page);
  Slot& vacate_slot();
  bool refresh(Index page, const Takes& takes);

  Format format_;
  TakePlanner& planner_;
  Index pages_ahead_;
  Index pages_at_jump_;
  std::vector<Slot> slots_;
  std::atomic<Slot*> in_use_ = nullptr;
  std::atomic<Index> current_ = 0;
  std::atomic<Index> loop_start_ = kNoPage;
  std::array<std::atomic<Index>, kPassStarts> pass_starts_{kNoPage, kNoPage, kNoPage};
  Index next_pass_start_ = 0;  // the callback's

  std::mutex mutex_;  // guards what is the worker's
  std::weak_ptr<const Takes> last_takes_;
  Index plan_ = 0;
  Index round_ = 0;
  Worker worker_;
};

}  // namespace unbraid::plugin
