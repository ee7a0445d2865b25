#include "model/separation/wanted_stems.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

std::vector<Index> keep_wanted_stems(NetworkInfo& info, const NetworkOptions& options) {
  for (const std::string& stem : options.stems) {
    if (std::ranges::count(info.stems, stem) > 0) continue;
    throw Error(
        concat("has no stem \"", printable(stem), "\"; it gives ", printable(join(info.stems, ", "))));
  }
  std::vector<Index> numbers;
  std::vector<std::string> names;
  for (Index number = 0; number < std::ssize(info.stems); ++number) {
    if (!options.stems.empty() && std::ranges::count(options.stems, info.stems[number]) == 0) continue;
    numbers.push_back(number);
    names.push_back(info.stems[number]);
  }
  info.partial = names.size() < info.stems.size();
  info.stems = std::move(names);
  return numbers;
}

}  // namespace unbraid
