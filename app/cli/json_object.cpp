#include "app/cli/json_object.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

std::string in_ascii(const nlohmann::json& value) {
  return value.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

}  // namespace

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
  return add(key, in_ascii(value));
}

JsonObject& JsonObject::texts(std::string_view key, const std::vector<std::string>& values) {
  return add(key, in_ascii(values));
}

JsonObject& JsonObject::integer(std::string_view key, std::int64_t value) {
  return add(key, concat(value));
}

JsonObject& JsonObject::number(std::string_view key, double value, int decimals) {
  return std::isfinite(value) ? add(key, fixed(value, decimals)) : null(key);
}

JsonObject& JsonObject::numbers(std::string_view key, std::span<const float> values) {
  return add(key, concat('[', join(values, ","), ']'));
}

JsonObject& JsonObject::numbers(std::string_view key, std::span<const double> values, int decimals) {
  std::vector<std::string> items;
  for (const double value : values) items.push_back(fixed(value, decimals));
  return add(key, concat('[', join(items, ","), ']'));
}

JsonObject& JsonObject::number_or_null(std::string_view key, std::optional<double> value, int decimals) {
  return value ? number(key, *value, decimals) : null(key);
}

JsonObject& JsonObject::objects(std::string_view key, std::span<const JsonObject> values) {
  std::vector<std::string> items;
  for (const JsonObject& value : values) items.push_back(value.dump());
  return add(key, concat('[', join(items, ","), ']'));
}

JsonObject& JsonObject::paths(std::string_view key, std::span<const std::filesystem::path> values) {
  std::vector<std::string> texts;
  texts.reserve(values.size());
  for (const std::filesystem::path& path : values) texts.push_back(path.string());
  return add(key, in_ascii(texts));
}

JsonObject& JsonObject::add(std::string_view key, std::string_view json) {
  members_ += concat(members_.empty() ? "" : ",", in_ascii(key), ':', json);
  return *this;
}

}  // namespace unbraid::cli
