#include "model/placement/placement.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "model/placement/device_verdict.h"
#include "model/placement/falling_back.h"
#include "model/store/network_cache.h"
#include "model/vulkan/device_roformer.h"

namespace unbraid {
namespace {

struct Place {
  vulkan::DeviceInfo device;
  Precision precision = Precision::exact;  // or `fast`

  std::string back_end() const {
    return concat("vulkan ", vulkan::kKernelRevision, ' ', device.name, ' ', name_of(precision));
  }
};

void tell(const Placement& placement, const std::string& line) {
  if (placement.on_notice) placement.on_notice(line);
}

Place named_place(const std::string& name, std::span<const DeviceVerdict> verdicts, Precision asked,
                  const Placement& placement) {
  const vulkan::DeviceInfo& device = *placement.device;
  for (const DeviceVerdict& verdict : verdicts) {
    if (!verdict.holds_for(device) || !verdict.failure.empty()) continue;
    if (!verdict.is_right(asked))
      tell(placement, concat(name, " gave wrong stems on ", device.name, " in its check"));
    return {device, verdict.precision_for(asked)};
  }
  return {device, asked == Precision::exact ? asked : Precision::fast};
}

/// Vulkan is not even loaded unless some verdict is good.
std::optional<Place> proven_place(const std::string& name, std::vector<DeviceVerdict> verdicts,
                                  Precision asked, const Placement& placement) {
  std::erase_if(verdicts,
                [&](const DeviceVerdict& each) { return !each.is_right(asked) || !each.is_faster(asked); });
  if (verdicts.empty()) return std::nullopt;
  std::ranges::sort(verdicts, {}, [&](const DeviceVerdict& each) {
    return each.precision_for(asked) == Precision::exact ? each.exact.seconds : each.fast.seconds;
  });
  const std::vector<vulkan::DeviceInfo> cards = graphics_cards();
  std::string changed;
  for (const DeviceVerdict& verdict : verdicts) {
    for (const vulkan::DeviceInfo& card : cards) {
      if (verdict.holds_for(card)) return Place{card, verdict.precision_for(asked)};
      if (verdict.device == card.name) changed = card.name;
    }
  }
  if (!changed.empty()) {
    tell(placement,
         concat(name, " runs on the processor until it is checked again, because Unbraid or the driver of ",
                changed, " has changed"));
  }
  return std::nullopt;
}

std::optional<Place> place_for(const std::string& name, const ModelFile& file, Precision asked,
                               const Placement& placement) {
  std::vector<DeviceVerdict> verdicts = read_verdicts(verdict_file(network_hash(file)));
  if (placement.device) return named_place(name, verdicts, asked, placement);
  return proven_place(name, std::move(verdicts), asked, placement);
}

LoadedNetwork build_at(const Place& place, const std::string& name, const ModelFile& file,
                       const NetworkOptions& options, const Placement& placement) {
  const auto on_processor = [=] { return build_model(name, file, options, kept_arithmetic); };
  const auto report = [=](std::string_view cause) {
    tell(placement,
         concat(name, " goes on with the processor in place of ", place.device.name, ", because ", cause));
  };
  try {
    const auto network = vulkan::build_network(place.device, file, {place.precision, options.stems});
    return {.name = name,
            .hash = network_hash(file),
            .precision = options.precision,
            .network = std::make_shared<FallingBack>(
                network, [on_processor] { return on_processor().network; }, report),
            .arithmetic = place.precision,
            .back_end = place.back_end()};
  } catch (const vulkan::DeviceError& error) {
    report(error.what());
    return on_processor();
  }
}

}  // namespace

bool is_card(const vulkan::DeviceInfo& device) {
  return device.kind != vulkan::DeviceKind::software && device.problem.empty();
}

std::vector<vulkan::DeviceInfo> graphics_cards() {
  std::vector<vulkan::DeviceInfo> cards = vulkan::list_devices();
  std::erase_if(cards, std::not_fn(is_card));
  std::ranges::stable_sort(
      cards, {}, [](const vulkan::DeviceInfo& card) { return std::pair(card.kind, -card.memory_bytes); });
  return cards;
}

vulkan::DeviceInfo find_device(std::optional<int> number) {
  const std::vector<vulkan::DeviceInfo> devices = vulkan::list_devices();
  if (devices.empty())
    throw Error("no driver for Vulkan 1.1 is installed; install that of your graphics card, or use -d cpu");
  if (!number) {
    if (const std::vector<vulkan::DeviceInfo> cards = graphics_cards(); !cards.empty()) return cards.front();
    number = std::ranges::min(devices, {}, [](const vulkan::DeviceInfo& each) {
               return !each.problem.empty();
             }).number;
  }
  if (*number >= std::ssize(devices))
    throw Error(concat("there is no device vulkan:", *number, "; `unbraid devices` lists them"),
                Error::Kind::usage);
  const vulkan::DeviceInfo& device = devices[*number];
  if (!device.problem.empty()) throw Error(concat(device.name, " cannot be used, because ", device.problem));
  return device;
}

LoadedNetwork build_placed(const std::string& name, const ModelFile& file, const NetworkOptions& options,
                           const Placement& placement, const ArithmeticChooser& choose) {
  if (placement.processor_only || !vulkan::can_run(file.architecture))
    return build_model(name, file, options, choose);
  ModelFile hashed = file;  // so that a checkpoint is read for its hash only once
  hashed.known_hash = file.hash();
  const std::optional<Place> place = place_for(name, hashed, options.precision, placement);
  return place ? build_at(*place, name, hashed, options, placement)
               : build_model(name, hashed, options, choose);
}

LoadedNetwork load_placed(const ModelStore& store, const PlannedNetwork& network, Precision precision,
                          const Placement& placement, const ArithmeticChooser& choose) {
  const std::string& name = network.name;
  if (placement.processor_only || !store.has_file(name))
    return store.load_network(network, precision, choose);
  const std::filesystem::path path = store.path_of(name);
  ModelFile file = open_model_file(path);
  if (!vulkan::can_run(file.architecture)) return store.load_network(network, precision, choose);
  file.known_hash = file.hash();
  NetworkOptions options{.precision = store.precision_for(name, precision)};
  if (network.stems != network.info.stems) options.stems = network.stems;
  const std::optional<Place> place = place_for(name, file, options.precision, placement);
  if (!place) return store.load_network(network, precision, choose);
  const std::string key = concat(name, '/', file.hash(), '/', place->device.number, '/', place->back_end(),
                                 '/', name_of(options.precision), '/', join(options.stems, "/"));
  return cached_network(key, [&] {
    return naming_file(path, [&] { return build_at(*place, name, file, options, placement); });
  });
}

Model load_placed(const ModelStore& store, const std::string& name, Precision precision,
                  const Placement& placement, const ArithmeticChooser& choose) {
  RecipePlan plan = store.plan(name);
  std::vector<LoadedNetwork> networks;
  networks.reserve(plan.networks.size());
  for (const PlannedNetwork& network : plan.networks)
    networks.push_back(load_placed(store, network, precision, placement, choose));
  return {name, std::move(plan), std::move(networks)};
}

std::string describe_places(const Model& model) {
  std::vector<std::string> places;
  bool uses_device = false;
  for (const LoadedNetwork& loaded : model.networks) {
    const std::string device = loaded.network->device();
    uses_device = uses_device || !device.empty();
    places.push_back(concat(loaded.name, " on ", device.empty() ? "the processor" : device));
  }
  return uses_device ? join(places, ", and ") : "";
}

}  // namespace unbraid
