#include "dsp/io/retiming.h"

#include <algorithm>

#include "dsp/base/text.h"
#include "dsp/io/lrc.h"
#include "dsp/io/serato.h"

namespace unbraid {
namespace {

/// Formats keep times to the millisecond, or to the frame.
constexpr double kMarkRounding = 0.0005;

/// A chapter that is partly in the output is cut to fit. Returns how many marks were dropped.
std::size_t retime_marks(std::vector<Mark>& marks, const Retiming& retiming) {
  std::vector<Mark> kept;
  for (Mark& mark : marks) {
    const bool under_way =
        mark.start < retiming.start && mark.end && *mark.end > retiming.start + kMarkRounding;
    const std::optional<double> start = retiming.moved(under_way ? retiming.start : mark.start);
    if (!start) continue;
    mark.start = *start;
    if (mark.end) mark.end = retiming.mapped(std::min(*mark.end, retiming.end));
    kept.push_back(std::move(mark));
  }
  marks.swap(kept);
  return kept.size() - marks.size();
}

/// False if it cannot stay true.
bool retime_timecode(Tags& tags, const Retiming& retiming, int from_rate, int to_rate) {
  const std::optional<Frame> timecode = tags.timecode();
  if (!timecode) return true;
  if (retiming.speed != 1) {
    tags.fields.erase(kTimecodeField);
    tags.broadcast.clear();
    return false;
  }
  constexpr double kDaySeconds = 24 * 3600;
  double seconds = static_cast<double>(*timecode) / from_rate + retiming.start - retiming.lead;
  if (seconds < 0) seconds += kDaySeconds;  // a count-in has begun before midnight
  tags.set(kTimecodeField, concat(std::llround(seconds * to_rate)));
  return true;
}

}  // namespace

std::optional<double> Retiming::moved(double seconds) const {
  if (seconds < start - kMarkRounding || seconds >= end) return std::nullopt;
  return std::max(mapped(seconds), 0.0);
}

std::vector<std::string> retime(Tags& tags, const Retiming& retiming, int from_rate, int to_rate) {
  std::vector<std::string> notices;
  if (!retime_timecode(tags, retiming, from_rate, to_rate)) {
    notices.emplace_back("the timecode was dropped, since it cannot hold at another speed");
  }
  if (retiming == Retiming{}) return notices;

  const auto report = [&](std::size_t count, std::string_view what) {
    if (count > 0) notices.push_back(concat(what, " outside the exported range were dropped: ", count));
  };
  report(retime_marks(tags.marks, retiming), "markers and chapters");
  std::size_t lines = retime_marks(tags.timed_lyrics, retiming);
  for (auto& [name, values] : tags.fields) {
    if (name.find("LYRICS") == std::string::npos) continue;
    for (std::string& text : values) lines += retime_lrc(text, retiming);
  }
  report(lines, "timed lyrics");
  report(retime_serato_cues(tags.serato_cues, retiming), "DJ cue points");
  if (!retime_serato_grid(tags.serato_grid, retiming)) {
    notices.emplace_back("Serato's beat grid was dropped, since it cannot be fitted to the exported range");
  }
  return notices;
}

std::vector<Mark> as_chapters(const std::vector<Mark>& marks, double seconds) {
  std::vector<Mark> chapters;
  for (const Mark& mark : marks) {
    if (mark.start >= seconds) break;
    if (!chapters.empty()) chapters.back().end = mark.start;
    chapters.push_back({mark.start, seconds, mark.label});
  }
  return chapters;
}

}  // namespace unbraid
