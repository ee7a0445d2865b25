#include "model/import/demucs_metadata.h"

#include <bit>
#include <charconv>

#include "model/weights/json.h"

namespace unbraid {
namespace {

const PickleValue* entry_of(const PickleValue& dictionary, std::string_view key) {
  for (std::size_t index = 0; index + 1 < dictionary.entries.size(); index += 2) {
    if (dictionary.entries[index]->text == key) return dictionary.entries[index + 1];
  }
  return nullptr;
}

std::int64_t fraction_term(std::string_view digits) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  if (error != std::errc() || end != digits.data() + digits.size())
    throw Error("its pickle has a fraction that is damaged");
  return value;
}

/// Python pickles a fraction as "39/5" or "8", and from 3.11 as two integers.
nlohmann::json fraction_json(const std::vector<PickleValue*>& arguments) {
  const auto fraction = [](std::int64_t numerator, std::int64_t denominator) {
    return nlohmann::json{{"_type", "fraction"}, {"numerator", numerator}, {"denominator", denominator}};
  };
  if (arguments.size() == 2) return fraction(arguments[0]->integer, arguments[1]->integer);
  const std::string_view text = arguments.size() == 1 ? arguments[0]->text : "";
  const std::size_t slash = text.find('/');
  return fraction(fraction_term(text.substr(0, slash)),
                  slash == std::string_view::npos ? 1 : fraction_term(text.substr(slash + 1)));
}

/// Turns arguments into JSON. It counts what it makes, since a pickle can refer to one value any number of
/// times, or hold a cycle.
class ArgumentWriter {
 public:
  std::string text_of(const PickleValue& value) {
    return json_of(value, 0).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }

 private:
  using Kind = PickleValue::Kind;

  static constexpr Index kMaxBytes = 64 << 10;
  static constexpr int kMaxDepth = 8;

  nlohmann::json json_of(const PickleValue& value, int depth) {
    count(value.text);
    if (depth > kMaxDepth)
      throw Error(concat("its network's arguments are nested past the limit of ", kMaxDepth, " levels"));
    if (value.kind == Kind::none) return nullptr;
    if (value.kind == Kind::boolean) return value.integer != 0;
    if (value.kind == Kind::integer) return value.integer;
    if (value.kind == Kind::real) return std::bit_cast<double>(value.integer);
    if (value.kind == Kind::text) return value.text;
    if (value.kind == Kind::call && value.items[0]->module == "fractions")
      return fraction_json(value.items[1]->items);
    if (value.kind == Kind::sequence) {
      auto list = nlohmann::json::array();
      for (const PickleValue* element : value.items) list.push_back(json_of(*element, depth + 1));
      return list;
    }
    // An object of any other class comes out empty, which no setting accepts.
    auto object = nlohmann::json::object();
    for (std::size_t index = 0; index + 1 < value.entries.size(); index += 2) {
      const std::string_view key = value.entries[index]->text;
      count(key);
      object[std::string(key)] = json_of(*value.entries[index + 1], depth + 1);
    }
    return object;
  }

  void count(std::string_view text) {
    bytes_ += 1 + std::ssize(text);
    if (bytes_ > kMaxBytes)
      throw Error(concat("its network's arguments are past the limit of ", kMaxBytes, " bytes"));
  }

  Index bytes_ = 0;
};

}  // namespace

SafetensorsMetadata demucs_metadata(const PickleValue& root) {
  const PickleValue* const type = entry_of(root, "klass");
  if (type == nullptr || type->kind != PickleValue::Kind::global) return {};
  SafetensorsMetadata metadata{{"klass", concat(type->module, '.', type->text)}};
  for (const char* key : {"args", "kwargs"}) {
    if (const PickleValue* const arguments = entry_of(root, key))
      metadata[key] = ArgumentWriter().text_of(*arguments);
  }
  const PickleValue* const state = entry_of(root, "state");
  if (state != nullptr && entry_of(*state, "__quantized") != nullptr) metadata["structure"] = "quantised";
  return metadata;
}

}  // namespace unbraid
