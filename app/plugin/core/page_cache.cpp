#include "app/plugin/core/page_cache.h"

#include <algorithm>

namespace unbraid::plugin {

PageCache::PageCache(Format format, TakePlanner& planner)
    : format_(format),
      planner_(planner),
      pages_ahead_(ceil_div(format.frames_in(2), kPageFrames)),
      pages_at_jump_(ceil_div(format.frames_in(0.4), kPageFrames) + 1),
      // All that can be wanted at once, and as much again as lies ahead for what was played last.
      slots_(2 * pages_ahead_ + (kPassStarts + 1) * (pages_at_jump_ + 1)),
      worker_([this](const std::stop_token& stop) { return work(stop); }) {}

void PageCache::follow(Frame position, bool starts_pass) {
  const Index page = floor_div(position, kPageFrames);
  if (starts_pass && std::ranges::none_of(pass_starts_, [&](const auto& start) { return start == page; })) {
    pass_starts_[next_pass_start_++ % kPassStarts] = page;
  }
  if (current_.exchange(page) != page) worker_.wake();
}

PageCache::Slot* PageCache::slot_of(Index page) {
  const auto slot = std::ranges::find_if(slots_, [&](const Slot& each) { return each.page == page; });
  return slot != slots_.end() ? &*slot : nullptr;
}

const StemPage* PageCache::find(Index page) {
  // A page that is being replaced can slip past one search, as its successor appears behind it.
  for (int attempt = 0; attempt < 2; ++attempt) {
    Slot* const slot = slot_of(page);
    in_use_ = slot;
    if (slot != nullptr && slot->page == page) return &slot->contents;
  }
  return nullptr;
}

bool PageCache::is_ready_at(Frame position) {
  const std::lock_guard lock(mutex_);
  const Slot* const slot = slot_of(floor_div(position, kPageFrames));
  return slot != nullptr && slot->contents.quality == Quality::final && slot->plan == plan_ &&
         last_takes_.lock() == planner_.takes();
}

std::vector<Index> PageCache::wanted_pages() const {
  std::vector<Index> pages;
  const auto want = [&](Index first, Index before, Index count) {
    if (first == kNoPage) return;
    for (Index page = first - before; page < first + count; ++page) pages.push_back(page);
  };
  want(current_, 0, pages_ahead_);
  want(loop_start_, 1, pages_at_jump_);
  for (const auto& start : pass_starts_) want(start, 1, pages_at_jump_);
  return pages;
}

Worker::Pause PageCache::work(const std::stop_token& stop) {
  if (!planner_.is_active()) return Worker::Pause(100);
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<const Takes> takes = planner_.takes();
  if (last_takes_.lock() != takes) ++plan_;
  last_takes_ = takes;
  ++round_;
  const Index current = current_;
  const std::vector<Index> pages = wanted_pages();
  for (const Index page : pages) {
    if (Slot* const slot = slot_of(page)) slot->last_wanted = round_;
  }
  bool complete = true;
  for (const Index page : pages) {
    // After a jump, what is needed first has changed.
    if (stop.stop_requested() || current_ != current) return Worker::Pause(0);
    if (!refresh(page, *takes)) complete = false;
  }
  return Worker::Pause(complete ? 100 : 25);
}

bool PageCache::refresh(Index page, const Takes& takes) {
  Quality best = Quality::final;
  for (const auto& take : takes) best = std::min(best, take->quality(page_range(page)));
  // An outdated page serves until there is a new one, since the callback checks stems against its input.
  Slot* const old = slot_of(page);
  if (best == Quality::missing && old != nullptr && old->contents.is_empty()) old->page = kNoPage;
  if (best == Quality::missing || (old != nullptr && old->plan == plan_ && old->contents.quality >= best)) {
    return best == Quality::final;
  }
  Slot& slot = vacate_slot();
  slot.contents.fill(takes, page, format_.channels);
  if (slot.contents.quality == Quality::missing) return false;
  slot.plan = plan_;
  slot.last_wanted = round_;
  slot.page = page;
  if (old != nullptr && old != &slot) {
    old->page = kNoPage;
    old->last_wanted = 0;
  }
  return slot.contents.quality == Quality::final;
}

PageCache::Slot& PageCache::vacate_slot() {
  while (true) {
    Slot& oldest = *std::ranges::min_element(slots_, {}, &Slot::last_wanted);
    oldest.page = kNoPage;
    if (in_use_ != &oldest) return oldest;
    oldest.last_wanted = round_;
  }
}

}  // namespace unbraid::plugin
