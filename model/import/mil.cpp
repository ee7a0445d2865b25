#include "model/import/mil.h"

#include <algorithm>
#include <charconv>

#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr Index kMaxProgramBytes = 8 << 20;
constexpr std::size_t kMaxStatements = 100'000;

/// The text between the first `open` and the `close` after it. `text` moves on to what follows.
std::string_view take_between(std::string_view& text, std::string_view open, std::string_view close) {
  const std::size_t first = text.find(open);
  const std::size_t last = first == std::string_view::npos ? first : text.find(close, first + open.size());
  if (last == std::string_view::npos) throw Error(concat("expected \"", open, "...", close, '"'));
  const std::string_view inside = text.substr(first + open.size(), last - first - open.size());
  text.remove_prefix(last + close.size());
  return inside;
}

/// The next word, or an empty one at the end.
std::string_view take_word(std::string_view& text) {
  constexpr std::string_view kSeparators = " \t,[]()";
  text.remove_prefix(std::min(text.find_first_not_of(kSeparators), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kSeparators));
  text.remove_prefix(word.size());
  return word;
}

template <class Number, class... Format>
Number parse_number(std::string_view word, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, format...);
  if (error != std::errc() || end != word.data() + word.size())
    throw Error(concat('"', printable(word.substr(0, 40)), "\" is not a number"));
  return number;
}

/// Such as "-0x1.8p-4".
float parse_float(std::string_view word) {
  const bool negative = word.starts_with('-');
  word.remove_prefix(negative ? 1 : 0);
  const double size = word.starts_with("0x") ? parse_number<double>(word.substr(2), std::chars_format::hex)
                                             : parse_number<double>(word);
  return static_cast<float>(negative ? -size : size);
}

/// `type` is such as "tensor<fp32, [8, 3]>" or "fp16". `value` is what follows "val = ".
std::optional<MilConstant> parse_constant(std::string_view type, std::string_view value) {
  const bool is_tensor = type.starts_with("tensor<");
  const std::string_view element = is_tensor ? take_between(type, "<", ",") : type;
  if (element != "fp32" && element != "fp16") return std::nullopt;
  MilConstant constant{.type = element == "fp32" ? FloatType::float32 : FloatType::float16};
  std::string_view sizes = is_tensor ? take_between(type, "[", "]") : "";
  for (auto word = take_word(sizes); !word.empty(); word = take_word(sizes))
    constant.shape.push_back(parse_number<Index>(word));
  const Index count = value_count(constant.shape);
  if (const std::size_t offset = value.find("offset = "); offset != std::string_view::npos) {
    value.remove_prefix(offset);
    constant.blob = parse_number<Index>(take_between(value, "(", ")"));
    return constant;
  }
  std::string_view numbers = take_between(value, "(", ")");
  for (auto word = take_word(numbers); !word.empty(); word = take_word(numbers))
    constant.values.push_back(parse_float(word));
  if (std::ssize(constant.values) != count) throw Error("a constant does not match its shape");
  return constant;
}

/// "TYPE NAME = KIND(ARGUMENT = VALUE, ...)[name = ..., val = ...];"
void parse_statement(std::string_view line, MilProgram& program) {
  const std::string_view declared = take_between(line, "", " = ");
  const std::string_view kind = take_between(line, "", "(");
  std::string_view arguments = take_between(line, "", ")[");
  if (kind == "const") {
    const std::size_t space = declared.rfind(' ');
    take_between(line, "", "val = ");
    if (auto constant = parse_constant(declared.substr(0, space), line)) {
      program.constants.emplace(declared.substr(space + 1), std::move(*constant));
    }
    return;
  }
  MilOperation operation{std::string(kind), {}};
  for (std::string_view before, word = take_word(arguments); !word.empty();
       before = word, word = take_word(arguments)) {
    if (word == "=") operation.arguments.emplace(before, take_word(arguments));
  }
  program.operations.push_back(std::move(operation));
}

MilProgram read_program(const std::filesystem::path& file) {
  const std::string text = read_file(file, kMaxProgramBytes);
  return naming_file(file, [&] { return parse_mil(text); });
}

}  // namespace

std::string MilOperation::argument(std::string_view name) const {
  const auto found = arguments.find(name);
  return found != arguments.end() ? found->second : "";
}

MilProgram parse_mil(std::string_view text) {
  MilProgram program;
  bool ended = false;
  for (Index number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = line.substr(0, line.find_last_not_of(" \t\r") + 1);
    line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
    ended = ended || line.starts_with("} ->");
    if (!line.ends_with("];")) continue;
    try {
      if (program.constants.size() + program.operations.size() >= kMaxStatements) {
        throw Error(concat("past the limit of ", kMaxStatements, " statements"));
      }
      parse_statement(line, program);
    } catch (const Error& error) {
      throw Error(concat("line ", number, ": ", error.what()));
    }
  }
  if (!ended) throw Error("is cut off, or not a MIL program");
  return program;
}

std::string dotted_name(std::string name, std::initializer_list<std::string_view> words) {
  const std::string original = name;
  std::ranges::replace(name, '_', '.');
  for (const std::string_view word : words) {
    if (const std::size_t at = original.find(word); at != std::string::npos)
      name.replace(at, word.size(), word);
  }
  return name;
}

MilBundle::MilBundle(const std::filesystem::path& folder)
    : program_(read_program(folder / "model.mil")),
      weights_(File::open_to_read(folder / "weights/weight.bin")) {}

StoredTensor MilBundle::read(std::string_view name) {
  const auto found = program_.constants.find(name);
  if (found == program_.constants.end()) throw Error(concat("has no constant \"", printable(name), '"'));
  const MilConstant& constant = found->second;
  check_model_size(values_read_ += value_count(constant.shape));
  if (!constant.blob) return {constant.shape, constant.values};

  struct {
    std::uint32_t sentinel;
    std::uint32_t type;
    Index bytes;
    Index offset;
  } record{};
  const auto check_within = [&](Index offset, Index bytes) {
    if (offset < 0 || offset > weights_.size() - bytes) throw Error("weights/weight.bin is cut off");
  };
  check_within(*constant.blob, sizeof record);
  weights_.read(*constant.blob, std::as_writable_bytes(std::span(&record, 1)));
  if (record.sentinel != 0xdeadbeef ||
      record.bytes != value_count(constant.shape) * bytes_of(constant.type)) {
    throw Error(concat("weights/weight.bin does not hold the constant \"", printable(name), '"'));
  }
  check_within(record.offset, record.bytes);
  std::string bytes(record.bytes, '\0');
  weights_.read(record.offset, std::as_writable_bytes(std::span(bytes)));
  return {constant.shape, decode_floats(bytes, constant.type)};
}

}  // namespace unbraid
