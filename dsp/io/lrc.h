#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dsp/io/retiming.h"

// LRC is lyrics as text, with times such as [01:02.50] before each line and <01:03.00> before words.

namespace unbraid {

/// A mark for each time before a line, by their start, with the offset applied. One with no words ends the
/// line before it. The times of words are left out, and so are lines with no time.
std::vector<Mark> parse_lrc(std::string_view text);

std::string lrc_text(const std::vector<Mark>& lines);

/// Moves the times in `text`, which may be in any encoding that extends ASCII, and leaves the rest as it is.
/// Returns how many lines fell outside the output, and were dropped.
std::size_t retime_lrc(std::string& text, const Retiming& retiming);

}  // namespace unbraid
