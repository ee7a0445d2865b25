#include "dsp/io/serato.h"

extern "C" {
#include <libavutil/base64.h>
}

#include <algorithm>
#include <bit>
#include <cmath>

#include "dsp/base/text.h"
#include "dsp/io/chunks.h"

namespace unbraid {
namespace {

constexpr std::string_view kSeratoCuesVersion = "\1\1";
constexpr std::size_t kLongestSeratoText = 1 << 20;

/// Serato leaves out the padding, and breaks some of its text into lines.
std::string serato_base64(std::string_view bytes, bool in_lines) {
  constexpr std::size_t kBytesInLine = 54;
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += kBytesInLine) {
    const std::string_view part = bytes.substr(at, kBytesInLine);
    std::string line(AV_BASE64_SIZE(kBytesInLine), '\0');
    av_base64_encode(line.data(), static_cast<int>(line.size()),
                     reinterpret_cast<const std::uint8_t*>(part.data()), static_cast<int>(part.size()));
    line.resize(std::min(line.find('='), line.find('\0')));
    text += concat(at > 0 && in_lines ? "\n" : "", line);
  }
  return text;
}

std::string from_serato_base64(std::string_view lines) {
  std::string text(lines.substr(0, std::min(lines.find('\0'), kLongestSeratoText)));
  std::erase(text, '\n');
  std::string bytes(text.size(), '\0');
  const int count = av_base64_decode(reinterpret_cast<std::uint8_t*>(bytes.data()), text.c_str(),
                                     static_cast<int>(bytes.size()));
  bytes.resize(std::max(count, 0));
  return bytes;
}

std::string serato_field_prefix(std::string_view name) {
  return concat(kSeratoMimeType, '\0', '\0', name, '\0');
}

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
  return static_cast<std::uint32_t>(number_in(bytes.substr(at, 4), ByteOrder::big));
}

void put_word(std::string& bytes, std::size_t at, std::uint32_t word) {
  bytes.replace(at, 4, bytes_of(word, 4, ByteOrder::big));
}

/// Moves the milliseconds at `at`. False if the output does not hold that moment.
bool move_milliseconds(std::string& body, std::size_t at, const Retiming& retiming) {
  if (body.size() < at + 4) return false;
  const std::optional<double> moved = retiming.moved(word_at(body, at) / 1000.0);
  if (moved) put_word(body, at, static_cast<std::uint32_t>(std::llround(*moved * 1000)));
  return moved.has_value();
}

/// After a spare byte and its number, a cue has one time and a loop has two.
bool retime_serato_entry(std::string_view name, std::string& body, const Retiming& retiming) {
  if (name == "CUE") return move_milliseconds(body, 2, retiming);
  if (name == "LOOP") return move_milliseconds(body, 2, retiming) && move_milliseconds(body, 6, retiming);
  return name == "COLOR" || name == "BPMLOCK";  // the rest may hold times that are not known here
}

}  // namespace

std::string serato_cues_text(std::string_view cues) {
  return serato_base64(cues, true);
}

std::string serato_cues_from_text(std::string_view text) {
  const std::string cues = from_serato_base64(text);
  return cues.starts_with(kSeratoCuesVersion) ? cues : "";
}

std::string serato_cues_object(std::string_view cues) {
  constexpr std::size_t kLeastBytes = 470;  // as Serato writes it
  std::string object = concat(kSeratoCuesVersion, serato_cues_text(cues), '\0');
  object.resize(std::max(object.size(), kLeastBytes));
  return object;
}

std::string serato_cues_from_object(std::string_view object) {
  return object.starts_with(kSeratoCuesVersion) ? serato_cues_from_text(object.substr(2)) : "";
}

std::string serato_field(std::string_view name, std::string_view object) {
  return serato_base64(concat(serato_field_prefix(name), object), name == kSeratoCuesName);
}

std::string serato_object_from_field(std::string_view name, std::string_view field) {
  const std::string bytes = from_serato_base64(field);
  const std::string prefix = serato_field_prefix(name);
  return bytes.starts_with(prefix) ? bytes.substr(prefix.size()) : "";
}

std::size_t retime_serato_cues(std::string& cues, const Retiming& retiming) {
  if (!cues.starts_with(kSeratoCuesVersion)) return 0;
  std::string kept(kSeratoCuesVersion);
  std::size_t dropped = 0;
  for (std::string_view rest = std::string_view(cues).substr(kept.size());;) {
    const std::string_view name = rest.substr(0, rest.find('\0'));
    const std::size_t body_start = name.size() + 1 + 4;
    if (name.empty() || rest.size() < body_start) break;
    const std::size_t size = word_at(rest, name.size() + 1);
    std::string body(rest.substr(body_start, size));
    const std::string_view header = rest.substr(0, body_start);
    rest.remove_prefix(body_start + body.size());
    body.resize(std::min(size, body.size() + 1));  // Serato's own text can lack the last NUL
    if (body.size() == size && retime_serato_entry(name, body, retiming)) {
      kept += concat(header, body);
    } else {
      ++dropped;
    }
  }
  cues = kept + '\0';
  return dropped;
}

bool retime_serato_grid(std::string& grid, const Retiming& retiming) {
  constexpr std::size_t kHeader = 6;
  constexpr std::size_t kMarker = 8;
  const std::size_t count = grid.size() < kHeader ? 0 : word_at(grid, 2);
  if (count == 0) return true;
  const auto give_up = [&] {
    grid.clear();
    return false;
  };
  if ((grid.size() - kHeader) / kMarker < count) return give_up();
  const std::size_t last = kHeader + (count - 1) * kMarker;
  const double tempo = std::bit_cast<float>(word_at(grid, last + 4)) * retiming.speed;
  if (std::isnan(tempo) || tempo <= 0 || tempo >= 10'000) return give_up();
  put_word(grid, last + 4, std::bit_cast<std::uint32_t>(static_cast<float>(tempo)));
  for (std::size_t at = kHeader; at <= last; at += kMarker) {
    double seconds = retiming.mapped(std::bit_cast<float>(word_at(grid, at)));
    // A steady grid can start any whole number of bars later.
    const double bar = 4 * 60 / tempo;
    if (seconds < 0 && count == 1) seconds += std::ceil(-seconds / bar) * bar;
    if (std::isnan(seconds) || seconds < 0 || seconds >= 1e9) return give_up();
    put_word(grid, at, std::bit_cast<std::uint32_t>(static_cast<float>(seconds)));
  }
  return true;
}

}  // namespace unbraid
