#include "app/cli/arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <charconv>
#include <cmath>

#include "app/cli/output.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"

namespace unbraid::cli {
namespace {

/// Each command words its own usage, in its description.
class HelpFormatter final : public CLI::Formatter {
  std::string make_usage(const CLI::App*, std::string) const override { return ""; }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text().empty() ? "" : " " + option->get_option_text();
  }
};

Error not_a(std::string_view wanted, std::string_view text) {
  return usage_error(concat("'", printable(text), "' is not ", wanted));
}

template <class Number>
std::optional<Number> number_in(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = failure == std::errc{} && end == text.data() + text.size();
  return whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// So that a file called "-x.wav" is not taken for options.
std::string disarmed(const std::string& word) {
  const bool is_file = word.starts_with('-') && word.find('.') != std::string::npos && file_id(word);
  return is_file ? "./" + word : word;
}

}  // namespace

Error usage_error(const std::string& message) {
  return Error(message, Error::Kind::usage);
}

struct Arguments::Parser : CLI::App {};

Arguments::Arguments(const std::string& about, const std::string& closing)
    : parser_(std::make_unique<Parser>()) {
  parser_->description(about)->footer(closing)->formatter(std::make_shared<HelpFormatter>());
  parser_->set_help_flag("-h,--help", "Print this help");
  // Not a positional option, since CLI11 would read a folder called "[2020] Album [FLAC]" as a list.
  parser_->allow_extras();
}

Arguments::~Arguments() = default;

void Arguments::flag(const std::string& names, const std::string& help, const std::function<void()>& on_set) {
  parser_->add_flag_callback(names, on_set, help)->group(section_);
}

void Arguments::flag(const std::string& names, const std::string& help, bool& target) {
  flag(names, help, [&target] { target = true; });
}

void Arguments::option(const std::string& names, const std::string& value_name, const std::string& help,
                       const std::function<void(const std::string&)>& on_value) {
  const auto take_values = [name = split(names, ',').back(), on_value](const CLI::results_t& values) {
    try {
      for (const std::string& value : values) {
        if (value.empty()) throw usage_error("the value is empty");
        on_value(value);
      }
    } catch (const Error& error) {
      throw usage_error(concat(name, ": ", error.what()));
    }
    return true;
  };
  parser_->add_option(names, take_values, help)->option_text(value_name)->take_all()->group(section_);
}

std::optional<std::vector<std::string>> Arguments::parse(std::span<const std::string> words) {
  const auto options_end = std::ranges::find(words, "--");
  std::vector<std::string> reversed;
  std::transform(std::make_reverse_iterator(options_end), words.rend(), std::back_inserter(reversed),
                 disarmed);
  try {
    parser_->parse(reversed);
  } catch (const CLI::CallForHelp&) {
    print(parser_->help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw usage_error(printable(error.what()));
  }
  std::vector<std::string> operands = parser_->remaining();
  for (const std::string& word : operands) {
    if (word == "-" && takes_pipes_) continue;
    if (word == "-") throw usage_error("this command cannot read audio from a pipe");
    if (word.starts_with('-'))
      throw usage_error(concat("there is no option ", printable(word), "; see --help"));
  }
  if (options_end != words.end()) operands.insert(operands.end(), options_end + 1, words.end());
  return operands;
}

bool Arguments::was_given(const std::string& name) const {
  return parser_->count(name) > 0;
}

double parse_number(std::string_view text) {
  if (const auto number = number_in<double>(text)) return *number;
  throw not_a("a number", text);
}

int parse_integer(std::string_view text, int lowest, int highest) {
  const auto number = number_in<int>(text);
  if (number && *number >= lowest && *number <= highest) return *number;
  throw not_a(concat("a whole number from ", lowest, " to ", highest), text);
}

double parse_time(std::string_view text) {
  if (const auto seconds = parse_clock(text)) return *seconds;
  throw not_a("a time such as 90, 1:30 or 1:02:03.5", text);
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices) {
  const auto found = std::ranges::find(choices, lower_case(text));
  if (found == choices.end()) throw not_a("one of " + join(choices, ", "), text);
  return found - choices.begin();
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> fields(1);
  for (const char byte : text) {
    if (byte == separator) {
      fields.emplace_back();
    } else {
      fields.back() += byte;
    }
  }
  return fields;
}

}  // namespace unbraid::cli
