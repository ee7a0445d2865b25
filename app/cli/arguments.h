#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/error.h"

namespace unbraid::cli {

Error usage_error(const std::string& message);

/// The options of one command. It keeps CLI11, which is slow to compile, to one file.
class Arguments {
 public:
  /// `about` opens the help, and `closing` ends it.
  Arguments(const std::string& about, const std::string& closing = {});
  ~Arguments();
  Arguments(const Arguments&) = delete;
  Arguments& operator=(const Arguments&) = delete;

  /// Options added from now on stand under this heading in the help. An empty one hides them.
  void section(std::string heading) { section_ = std::move(heading); }

  /// `names` is like "-o,--out".
  void flag(const std::string& names, const std::string& help, const std::function<void()>& on_set);
  void flag(const std::string& names, const std::string& help, bool& target);
  /// `on_value` gets each use in turn. What it throws is reported under the option's name.
  void option(const std::string& names, const std::string& value_name, const std::string& help,
              const std::function<void(const std::string&)>& on_value);

  /// Lets "-" stand among the words that are not options.
  void allow_pipes() { takes_pipes_ = true; }

  /// Returns the words that are not options, or none if it has printed the help. Throws on bad usage.
  std::optional<std::vector<std::string>> parse(std::span<const std::string> words);
  /// After parsing.
  bool was_given(const std::string& name) const;

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  std::string section_ = "Options";
  bool takes_pipes_ = false;
};

// Each of these throws a usage error that says what it wanted.

double parse_number(std::string_view text);
int parse_integer(std::string_view text, int lowest, int highest);
/// Seconds, m:ss or h:mm:ss, each with an optional fraction.
double parse_time(std::string_view text);
/// Where `text` stands among `choices`.
std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices);

std::vector<std::string> split(std::string_view text, char separator);

}  // namespace unbraid::cli
