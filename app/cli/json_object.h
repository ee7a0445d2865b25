#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace unbraid::cli {

/// A JSON object on one line of ASCII, with its members in the order in which they are set. Bytes that are
/// not UTF-8 become U+FFFD.
class JsonObject {
 public:
  JsonObject& text(std::string_view key, std::string_view value);
  JsonObject& texts(std::string_view key, const std::vector<std::string>& values);
  JsonObject& boolean(std::string_view key, bool value) { return add(key, value ? "true" : "false"); }
  JsonObject& integer(std::string_view key, std::int64_t value);
  JsonObject& number(std::string_view key, double value, int decimals);
  /// Finite ones, with the digits that give each back exactly.
  JsonObject& numbers(std::string_view key, std::span<const float> values);
  JsonObject& numbers(std::string_view key, std::span<const double> values, int decimals);
  JsonObject& number_or_null(std::string_view key, std::optional<double> value, int decimals);
  JsonObject& objects(std::string_view key, std::span<const JsonObject> values);
  JsonObject& null(std::string_view key) { return add(key, "null"); }
  JsonObject& paths(std::string_view key, std::span<const std::filesystem::path> values);
  JsonObject& object(std::string_view key, const JsonObject& value) { return add(key, value.dump()); }

  std::string dump() const { return "{" + members_ + "}"; }

 private:
  JsonObject& add(std::string_view key, std::string_view json);

  std::string members_;
};

/// Every line of `--json` starts so.
inline JsonObject json_event(std::string_view name) {
  return JsonObject().text("event", name);
}

}  // namespace unbraid::cli
