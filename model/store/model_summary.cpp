#include "model/store/model_summary.h"

#include <algorithm>
#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/cpu.h"
#include "model/store/machine_speed.h"

namespace unbraid {
namespace {

/// The product that would take as long: the built-in network's time goes into much else.
constexpr double kBuiltinWork = 2;

/// For each second of a song; 0 if that is not known.
double work_of(const ModelStore& store, const PlannedNetwork& network) {
  const CatalogueEntry* const entry = store.catalogue().find(network.name);
  double work = entry != nullptr ? entry->work : 0;
  if (network.name == kBuiltinModel) work = kBuiltinWork;
  if (work <= 0) work = store.check_of(network.name).value_or(CheckResult()).work;
  return work / (1 - network.info.usual_overlap);
}

/// The networks that a name needs, even if it cannot run by itself. Fills in what it gives.
std::vector<PlannedNetwork> networks_of(const ModelStore& store, const std::string& name,
                                        ModelSummary& summary) {
  try {
    const std::variant<NetworkInfo, Recipe> meaning = store.look_up(name);
    const auto* const info = std::get_if<NetworkInfo>(&meaning);
    if (info != nullptr && std::ssize(info->stems) > kMaxStems) {
      summary.stems = info->stems;
      summary.gives = concat(info->stems.size(), " stems, for recipes to choose from");
      return {{.name = name, .info = *info}};
    }
    RecipePlan plan = store.plan(name);
    summary.stems = plan.layout.leaf_ids();
    summary.gives = join(summary.stems, ", ");
    summary.usable = true;
    return std::move(plan.networks);
  } catch (const Error& error) {
    summary.gives = concat("nothing: ", error.what());
    return {};
  }
}

}  // namespace

ModelSummary summarise(const ModelStore& store, const std::string& name) {
  ModelSummary summary{.check = store.check_of(name)};
  std::vector<std::string> warnings;
  double total_work = 0;
  bool all_known = true;
  for (const PlannedNetwork& network : networks_of(store, name, summary)) {
    const double work = work_of(store, network);
    total_work += work;
    all_known = all_known && work > 0;
    const CatalogueEntry* const entry = store.catalogue().find(network.name);
    if (entry == nullptr || store.is_installed(network.name)) continue;
    summary.download_bytes += entry->bytes;
    if (!entry->is_permissive()) warnings.push_back(entry->licence_text());
  }
  summary.licence_warning = join(warnings, ". ");
  if (all_known && total_work > 0)
    summary.song_seconds = kUsualSongSeconds * total_work / work_per_second(usable_cores());
  return summary;
}

std::string rough_time_text(double seconds) {
  if (seconds < 15) return fixed(std::max(seconds, 1.0), 0) + " s";
  if (seconds < 95) return fixed(10 * std::round(seconds / 10), 0) + " s";
  return seconds < 5400 ? fixed(seconds / 60, 0) + " min" : fixed(seconds / 3600, 1) + " h";
}

}  // namespace unbraid
