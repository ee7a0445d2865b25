#pragma once

namespace unbraid {

/// The work, in the unit of CatalogueEntry::work, that a network gets through in a second on `threads`
/// threads of this machine, in the default precision. The first call times a matrix product for a few
/// hundredths of a second.
double work_per_second(int threads);

}  // namespace unbraid
