#pragma once

#include <cstdio>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

// For programs that run in a terminal.

namespace unbraid {

/// The words after the program's name, as UTF-8. Where the shell leaves wildcards to the program, as on
/// Windows, a word that matches files is replaced by their paths.
std::vector<std::string> program_arguments(int argc, char** argv);

/// From now on the standard streams carry bytes as they are. Windows would change the ends of lines, and stop
/// reading at Ctrl-Z.
void use_binary_streams();

/// Writes UTF-8 to stdout or stderr in one write, so that the lines of workers that share a log do not mix.
/// A terminal shows it as text, whatever its code page.
void write_text(std::string_view text, std::FILE* stream);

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
