#include "app/engine/project/history.h"

#include <algorithm>

namespace unbraid {

void History::change(std::string name, Arrangement next, bool gesture) {
  std::erase_if(next.strips, [](const auto& entry) { return entry.second == Strip{}; });
  if (next == current()) return;
  if (gesture && in_gesture_ && name == undo_name()) --now_;
  steps_.resize(now_ + 1);
  // A drag that came back to where it began leaves no step.
  in_gesture_ = gesture && next != current();
  if (next == current()) return;
  steps_.push_back({std::move(name), std::move(next)});
  ++now_;
}

void History::undo() {
  end_gesture();
  if (now_ > 0) --now_;
}

void History::redo() {
  end_gesture();
  if (now_ + 1 < steps_.size()) ++now_;
}

std::vector<FrameRange> changed_ranges(const std::vector<Edit>& before, const std::vector<Edit>& after) {
  // More than the window by which a spectral edit spills over, at any rate.
  constexpr Frame kSpill = 1 << 15;
  const auto [old_rest, new_rest] = std::ranges::mismatch(before, after);
  std::vector<FrameRange> ranges;
  for (const auto& rest : {std::span(old_rest, before.end()), std::span(new_rest, after.end())}) {
    for (const Edit& edit : rest)
      ranges.push_back({edit.selection.range.start - kSpill, edit.selection.range.end + kSpill});
  }
  return ranges;
}

}  // namespace unbraid
