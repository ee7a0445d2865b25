#pragma once

#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {

/// A config as Python reads it: tags such as `!!python/tuple` are passed over, `<<` merges, and the last of
/// repeated keys wins. A setting is named by its path, such as "model.dim", and a null one counts as absent.
/// A failure gives the line and the cause, and leaves it to the caller to name the file.
class Yaml {
 public:
  explicit Yaml(std::string text);

  /// A failure names the file.
  static Yaml from_file(const std::filesystem::path& path);

  bool has(std::string_view path) const { return find(path).has_value(); }

  /// Leaves `value` alone if the setting is absent.
  template <class Value>
  void read(std::string_view path, Value& value) const {
    const std::optional<YAML::Node> setting = find(path);
    if (!setting) return;
    try {
      value = setting->as<Value>();
    } catch (const YAML::Exception&) {
      throw error_at(*setting, concat(path, " has a value of the wrong kind"));
    }
  }

  template <class Value>
  Value get(std::string_view path, Value fallback) const {
    read(path, fallback);
    return fallback;
  }

  template <class Value>
  Value required(std::string_view path) const {
    if (!has(path)) throw Error(concat(path, " is missing from the config"));
    return get(path, Value{});
  }

  /// None if there is no such section.
  std::vector<std::string> keys(std::string_view section) const;

  /// Throws if `section` has a setting that is not listed, since that may change the network.
  void refuse_other_keys(std::string_view section, const std::vector<std::string_view>& known) const;

 private:
  static Error error_at(const YAML::Node& node, std::string_view cause);

  std::optional<YAML::Node> find(std::string_view path) const;

  YAML::Node root_;
};

}  // namespace unbraid
