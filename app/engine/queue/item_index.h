#pragma once

#include <filesystem>
#include <map>
#include <unordered_map>

#include "app/engine/queue/saved_queue.h"

namespace unbraid {

/// Finds the items of a queue without going through them all. The list must outlive it.
class ItemIndex {
 public:
  explicit ItemIndex(QueueItems& items) : items_(items) {}

  /// After items have been loaded, removed or moved.
  void rebuild();
  void append(std::shared_ptr<const QueueItem> item);
  /// Puts an item in the place of the one with its id.
  void replace(std::shared_ptr<const QueueItem> item);

  // Both are null if there is none.
  std::shared_ptr<const QueueItem> find(std::uint64_t id) const;
  std::shared_ptr<const QueueItem> first_waiting();

  /// Whether that file is waiting or running.
  bool is_pending(const std::filesystem::path& file) const;

 private:
  void note(std::size_t position);

  QueueItems& items_;
  std::unordered_map<std::uint64_t, std::size_t> by_id_;
  std::multimap<std::filesystem::path, std::size_t> by_file_;
  std::size_t none_waiting_before_ = 0;
};

}  // namespace unbraid
