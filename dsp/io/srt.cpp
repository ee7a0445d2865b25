#include "dsp/io/srt.h"

#include <algorithm>
#include <array>

#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/io/text_lines.h"

namespace unbraid {
namespace {

/// "00:01:02,500 --> 00:01:04,000", which a position on the screen may follow.
std::optional<Mark> parse_cue_times(std::string_view line) {
  constexpr std::string_view kArrow = "-->";
  const std::size_t arrow = line.find(kArrow);
  if (arrow == std::string_view::npos) return std::nullopt;
  const std::string_view after = trimmed(line.substr(arrow + kArrow.size()));
  const std::optional<double> start = parse_clock(trimmed(line.substr(0, arrow)));
  const std::optional<double> end = parse_clock(after.substr(0, after.find(' ')));
  if (!start || !end) return std::nullopt;
  return Mark{.start = *start, .end = *end > *start ? end : std::nullopt};
}

/// Of a style such as <i>, </font> or {\an8} at the front of `text`, or 0. Other brackets are the singer's.
std::size_t style_length(std::string_view text) {
  constexpr std::size_t kLongestStyle = 100;
  constexpr std::array<std::string_view, 4> kStyles{"i", "b", "u", "font"};
  text = text.substr(0, kLongestStyle);
  if (text.starts_with("{\\")) return text.find('}') + 1;
  if (!text.starts_with('<')) return 0;
  const std::string_view inside = text.substr(text.starts_with("</") ? 2 : 1);
  const std::string name = lower_case(inside.substr(0, inside.find_first_of(" >")));
  return std::ranges::count(kStyles, name) > 0 ? text.find('>') + 1 : 0;
}

std::string without_styles(std::string_view text) {
  std::string words;
  while (!text.empty()) {
    const std::size_t style = style_length(text);
    if (style == 0) words += text.front();
    text.remove_prefix(std::max<std::size_t>(style, 1));
  }
  return std::string(trimmed(words));
}

}  // namespace

std::vector<Mark> parse_srt(std::string_view text) {
  const std::vector<std::string_view> lines = trimmed_lines(text);
  // By what follows it, since the empty line before a cue is often missing and a number can be sung.
  const auto is_cue_number = [&lines](std::size_t index) {
    return lines[index].find_first_not_of("0123456789") == std::string_view::npos &&
           index + 1 < lines.size() && parse_cue_times(lines[index + 1]);
  };
  std::vector<Mark> cues;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (const std::optional<Mark> cue = parse_cue_times(lines[index])) {
      cues.push_back(*cue);
      continue;
    }
    const std::string words = without_styles(lines[index]);
    if (cues.empty() || words.empty() || is_cue_number(index)) continue;
    std::string& label = cues.back().label;
    label += label.empty() ? words : '\n' + words;
  }
  std::ranges::stable_sort(cues, {}, &Mark::start);
  return cues;
}

}  // namespace unbraid
