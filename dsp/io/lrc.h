#pragma once

#include <string>
#include <vector>

#include "dsp/io/retiming.h"

// LRC is lyrics as text, with times such as [01:02.50] before each line and <01:03.00> before words.

namespace unbraid {

std::string lrc_text(const std::vector<Mark>& lines);

/// Moves the times in `text`, which may be in any encoding that extends ASCII, and leaves the rest as it is.
/// Returns how many lines fell outside the output, and were dropped.
std::size_t retime_lrc(std::string& text, const Retiming& retiming);

}  // namespace unbraid
