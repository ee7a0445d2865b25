#include "dsp/io/ni_stems.h"

#include <cassert>
#include <nlohmann/json.hpp>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/chunks.h"
#include "dsp/io/file_cursor.h"

namespace unbraid {
namespace {

std::string size_field(std::int64_t size) {
  return bytes_of(size, 4, ByteOrder::big);
}

Box required_box(const File& file, std::string_view type, std::int64_t start, std::int64_t end) {
  const std::optional<Box> box = find_box(file, type, start, end);
  if (!box) throw file_error(file.path(), concat("has no ", type, " box"));
  return *box;
}

std::string stem_manifest(std::span<const std::string> titles) {
  // Colours that people with any common colour blindness can tell apart.
  constexpr std::array kColours{"#009E73", "#D55E00", "#CC79A7", "#56B4E9"};
  nlohmann::json stems;
  for (std::size_t index = 0; index < kColours.size(); ++index) {
    stems.push_back({{"name", printable(titles[index])}, {"color", kColours[index]}});
  }
  // Traktor wants these even when they are off. The stems already sum to the master.
  const nlohmann::json compressor{{"enabled", false}, {"ratio", 3},         {"threshold", 0},
                                  {"attack", 0.003},  {"release", 0.3},     {"input_gain", 0.5},
                                  {"dry_wet", 50},    {"output_gain", 0.5}, {"hp_cutoff", 300}};
  const nlohmann::json limiter{{"enabled", false}, {"threshold", 0}, {"release", 0.05}, {"ceiling", -0.35}};
  return nlohmann::json{
      {"version", 1}, {"stems", stems}, {"mastering_dsp", {{"compressor", compressor}, {"limiter", limiter}}}}
      .dump();
}

}  // namespace

bool has_ni_stems_name(const std::filesystem::path& file) {
  const std::string name = lower_case(file.filename().string());
  return name.ends_with(".stem.mp4") || name.ends_with(".stem.m4a");
}

std::string track_name(const std::filesystem::path& file) {
  return (has_ni_stems_name(file) ? file.stem().stem() : file.stem()).string();
}

void add_stem_box(File& file, std::span<const std::string> titles) {
  assert(titles.size() == kNiStemOrder.size());
  const Box movie = required_box(file, "moov", 0, file.size());
  if (movie.end() != file.size()) throw file_error(file.path(), "its moov box is not the last");
  const Box user_data = required_box(file, "udta", movie.start + kBoxHeader, movie.end());
  const std::string manifest = stem_manifest(titles);
  const std::int64_t added = kBoxHeader + std::ssize(manifest);
  const std::string rest = read_range(file, user_data.end(), movie.end() - user_data.end());
  file.write(user_data.end(), concat(size_field(added), "stem", manifest, rest));
  for (const Box& parent : {movie, user_data}) file.write(parent.start, size_field(parent.size + added));
}

}  // namespace unbraid
