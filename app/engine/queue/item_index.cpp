#include "app/engine/queue/item_index.h"

#include <algorithm>

namespace unbraid {

void ItemIndex::rebuild() {
  by_id_.clear();
  by_file_.clear();
  none_waiting_before_ = 0;
  for (std::size_t position = 0; position < items_.size(); ++position) note(position);
}

void ItemIndex::append(std::shared_ptr<const QueueItem> item) {
  items_.push_back(std::move(item));
  note(items_.size() - 1);
}

void ItemIndex::replace(std::shared_ptr<const QueueItem> item) {
  const std::size_t position = by_id_.at(item->id);
  if (item->state == QueueItem::State::waiting)
    none_waiting_before_ = std::min(none_waiting_before_, position);
  items_[position] = std::move(item);
}

std::shared_ptr<const QueueItem> ItemIndex::find(std::uint64_t id) const {
  const auto found = by_id_.find(id);
  return found != by_id_.end() ? items_[found->second] : nullptr;
}

std::shared_ptr<const QueueItem> ItemIndex::first_waiting() {
  for (; none_waiting_before_ < items_.size(); ++none_waiting_before_) {
    if (items_[none_waiting_before_]->state == QueueItem::State::waiting) return items_[none_waiting_before_];
  }
  return nullptr;
}

bool ItemIndex::is_pending(const std::filesystem::path& file) const {
  const auto [first, last] = by_file_.equal_range(file);
  return std::any_of(first, last, [this](const auto& entry) { return items_[entry.second]->is_pending(); });
}

void ItemIndex::note(std::size_t position) {
  by_id_.emplace(items_[position]->id, position);
  by_file_.emplace(items_[position]->input.file, position);
}

}  // namespace unbraid
