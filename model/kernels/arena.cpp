#include "model/kernels/arena.h"

#include <algorithm>

namespace unbraid {

void Arena::Return::operator()(float* floats) const {
  for (Region& region : arena->regions_) {
    std::erase_if(region.on_loan, [&](const Range& range) { return range.begin == floats; });
  }
}

Arena::Loan Arena::borrow(Index floats) {
  constexpr Index kLine = 16;
  const Index size = round_up(floats, kLine) + kLine;
  for (Region& region : regions_) {
    float* const first = static_cast<float*>(region.pages.get());
    float* gap = first;
    auto next = region.on_loan.begin();
    for (; next != region.on_loan.end() && next->begin - gap < size; ++next) gap = next->end;
    if (first + region.floats - gap >= size) {
      region.on_loan.insert(next, {gap, gap + size});
      return Loan(gap, {this});
    }
  }
  // Pages cost nothing until they are touched, and one roomy region is reused better than several tight ones.
  const Index room = size + std::clamp<Index>(6 * size, Index{1} << 18, Index{1} << 26);
  regions_.push_back({allocate_pages(room * sizeof(float)), room, {}});
  return borrow(floats);
}

}  // namespace unbraid
