#include "app/cli/device_option.h"

#include "dsp/base/text.h"

namespace unbraid::cli {

void DeviceOption::add_to(Arguments& arguments, const std::string& help) {
  arguments.option("-d,--device", "auto|cpu|vulkan[:N]", help, [this](auto& value) { parse(value); });
}

void DeviceOption::parse(const std::string& value) {
  constexpr int kMaxNumber = 255;
  const std::size_t colon = value.find(':');
  word_ = lower_case(value.substr(0, colon));
  number_.reset();
  if (colon != std::string::npos) number_ = parse_integer(value.substr(colon + 1), 0, kMaxNumber);
  if (word_ == "vulkan") {
    wish_ = Wish::vulkan;
  } else if (word_ == "cuda" || word_ == "mps") {
    wish_ = Wish::best;
  } else if ((word_ == "auto" || word_ == "cpu") && !number_) {
    wish_ = word_ == "cpu" ? Wish::processor : Wish::proven;
  } else {
    throw usage_error(
        concat("'", printable(value), "' is not a device; use -d cpu, -d vulkan or -d vulkan:N"));
  }
}

Placement DeviceOption::placement(Output& output) const {
  // A device fails inside a loop of the pool, while the thread that owns `output` waits for that loop.
  Placement placement{.processor_only = wish_ == Wish::processor,
                      .on_notice = [&output](const std::string& line) { output.notice(line); }};
  if (wish_ == Wish::vulkan) {
    placement.device = find_device(number_);
    if (!number_ && !is_card(*placement.device))
      output.notice(
          concat("no graphics card was found, and ", placement.device->name, " is slower than -d cpu"));
  } else if (wish_ == Wish::best) {
    const std::vector<vulkan::DeviceInfo> cards = graphics_cards();
    placement.processor_only = cards.empty();
    if (!cards.empty()) placement.device = cards.front();
    output.notice(concat("-d ", word_, " means the best device, which is ",
                         cards.empty()
                             ? "the processor: no graphics card has a driver for Vulkan"
                             : concat(cards.front().name, ", or -d vulkan:", cards.front().number)));
  }
  return placement;
}

void report_places(const Model& model, const Placement& placement, Output& output) {
  const std::string places = describe_places(model);
  if (places.empty()) {
    if (placement.device)
      output.status(concat(model.name, " runs on the processor; a device takes only RoFormers"));
    return;
  }
  output.status("Running " + places);
  for (const LoadedNetwork& loaded : model.networks) {
    const std::string device = loaded.network->device();
    if (!device.empty()) output.event(json_event("placed").text("model", loaded.name).text("name", device));
  }
}

void report_device_check(const DeviceCheck& check, Output& output) {
  const DeviceVerdict& verdict = check.verdict;
  JsonObject event = json_event("device_check").text("model", check.model).text("name", check.device.name);
  event.boolean("right", verdict.is_right(kDefaultPrecision)).boolean("chosen", check.is_chosen());
  event.text("cause", verdict.failure);
  output.result(describe(check));
  for (const auto& [name, run] : {std::pair{"exact", verdict.exact}, {"fast", verdict.fast}}) {
    if (run.seconds == 0) {
      event.null(name);
      output.result(concat("  ", padded(name, 7), "did not finish, because ", verdict.failure));
      continue;
    }
    JsonObject figures = JsonObject().number("agreement", run.agreement, 1).number("seconds", run.seconds, 3);
    event.object(name, figures.number("processor_seconds", run.processor_seconds, 3));
    output.result(concat("  ", padded(name, 7), "agrees with the processor's exact to ",
                         fixed(run.agreement, 1), " dB"));
  }
  output.event(event);
}

}  // namespace unbraid::cli
