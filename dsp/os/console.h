#pragma once

#include <optional>
#include <stop_token>

// For programs that run in a terminal.

namespace unbraid {

/// The width of the terminal that shows stderr. None if there is none, or it cannot redraw a line.
std::optional<int> terminal_columns();

/// Whether a window could be opened.
bool has_display();

/// From now on Ctrl-C, SIGTERM and a hang-up request a stop, and a closed pipe or a limit on file size fails
/// the write and not the process. If the program has not ended a moment after the request, or another comes,
/// the signal takes its course. Call it once, before any thread starts.
std::stop_token stop_on_interrupt();

/// If a signal requested the stop, dies of it, as a shell needs in order to end its own loop.
void die_if_interrupted();

}  // namespace unbraid
