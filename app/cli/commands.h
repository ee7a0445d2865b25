#pragma once

#include <array>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>

#include "app/cli/output.h"

namespace unbraid::cli {

constexpr int kExitSuccess = 0;
constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

struct Invocation {
  std::span<const std::string> words;  // after the command's name
  Output& output;
  std::stop_token stop;
};

// Each command is one file. It returns the exit code, or throws.

/// What runs when the first word names no command.
int separate_command(const Invocation& call);
int analyse_command(const Invocation& call);
int decode_command(const Invocation& call);
int devices_command(const Invocation& call);
int models_command(const Invocation& call);
int score_command(const Invocation& call);
int voices_command(const Invocation& call);
int similar_command(const Invocation& call);
int style_command(const Invocation& call);

struct Command {
  std::string_view name;
  std::string_view summary;
  int (*run)(const Invocation&);
};

inline constexpr std::array kCommands{
    Command{"models", "List, get, add and remove models", models_command},
    Command{"devices", "List the processor and the graphics cards", devices_command},
    Command{"decode", "Write a file's audio, and split nothing", decode_command},
    Command{"analyse", "Find the tempo, beats, key, chords and loudness", analyse_command},
    Command{"score", "Measure a model on songs with true stems", score_command},
    Command{"voices", "Find who sings when, and split a duet", voices_command},
    Command{"similar", "Rank songs by how like one voice theirs is", similar_command},
    Command{"style", "Write a voice as 256 numbers", style_command},
};

}  // namespace unbraid::cli
