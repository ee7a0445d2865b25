#include "app/cli/separate_options.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>

#include "app/cli/format_options.h"
#include "app/cli/model_list.h"
#include "app/cli/pipes.h"
#include "app/engine/batch/file_list.h"
#include "dsp/base/text.h"
#include "dsp/base/version.h"

namespace unbraid::cli {
namespace {

constexpr const char* kSeparateUsage = R"(Usage: unbraid [options] INPUT...

Splits songs into drums, bass, other and vocals, in separated/<model>/<track>/.
An INPUT is an audio or video file, a folder, an M3U playlist, a .unbraid project,
or - for stdin.)";

constexpr const char* kSeparateExamples = R"(
Examples:
  unbraid song.mp3
  unbraid --mix karaoke --pitch -2 --format mp3 song.flac
  unbraid --format stem --beside-source ~/Music)";

std::string closing_help() {
  std::string text = "Other commands, each with its own --help:\n";
  for (const Command& command : kCommands)
    text += concat("  unbraid ", padded(command.name, 20), command.summary, '\n');
  return text + kSeparateExamples;
}

void add_input_options(Arguments& arguments, BatchOptions& batch, std::vector<std::string>& lists) {
  arguments.section("Input");
  arguments.option("--files-from", "LIST", "Read inputs from a list or playlist; - is stdin",
                   [&lists](auto& value) { lists.push_back(value); });
  add_source_options(arguments, batch.audio_track, batch.excerpt);
  arguments.option("--shard", "I/N", "Take share I of N of the inputs, from 1", [&batch](auto& value) {
    constexpr int kMaxShards = 1'000'000;
    const std::vector<std::string> fields = split(value, '/');
    if (fields.size() != 2) throw usage_error("write it as I/N, such as 1/4");
    batch.shard.count = parse_integer(fields[1], 1, kMaxShards);
    batch.shard.index = parse_integer(fields[0], 1, batch.shard.count);
  });
}

void add_stem_options(Arguments& arguments, SeparateOptions& options) {
  ExportOptions& output = options.batch.output;
  Arrangement& arrangement = options.batch.arrangement;
  arguments.section("What to write");
  arguments.option("--stems", "LIST", "Only these, such as vocals,bass", [&](auto& value) {
    options.all_stems = options.all_stems || value == "all";
    if (value == "all") return;
    for (std::string name : split(value, ',')) {
      std::erase(name, ' ');
      output.stems.push_back(name);
    }
  });
  arguments.option("--two-stems", "STEM", "STEM, and the rest as no_STEM",
                   [&](auto& value) { output.two_stems = value; });
  arguments.option("--other-method", "HOW", "That second file: add, minus or none (add)", [&](auto& value) {
    output.other_method = static_cast<OtherMethod>(parse_choice(value, {"add", "minus", "none"}));
  });
  arguments.option("--mix", "MIX", "One file: karaoke, acapella, no-drums or vocals=-12,drums=+3",
                   [&](auto& value) { options.mix = value; });
  arguments.option("--pitch", "SEMITONES", "Transpose all but the drums",
                   [&](auto& value) { options.semitones = arrangement.semitones = parse_number(value); });
  arguments.option("--speed", "RATIO", "Change the tempo; 0.8 is slower",
                   [&](auto& value) { options.speed = arrangement.speed = parse_number(value); });
  arguments.flag("--keep-video", "Copy a video's picture and subtitles", output.keep_video);
}

void add_music_options(Arguments& arguments, ExportOptions& output) {
  arguments.section("Tempo, key and loudness");
  arguments.flag("--tag-analysis", "Write the tempo and the key into the tags", output.tag_analysis);
  arguments.flag("--click", "Add a click to a mix, or a click track to stems", output.click);
  arguments.flag("--click-track", "Write the click as a file of its own, also beside a mix",
                 output.click_track);
  arguments.option("--count-in", "BARS", "Start with so many bars of clicks",
                   [&](auto& value) { output.count_in_bars = parse_integer(value, 0, kMaxCountInBars); });
  arguments.option("--target-key", "KEY", "Transpose every song to a key, such as Am or 8A",
                   [&](auto& value) {
                     output.target_key = key_named(value);
                     if (!output.target_key)
                       throw usage_error("name a key, such as C, F#m, 'Bb minor' or 8A");
                   });
  arguments.option("--target-bpm", "BPM", "Bring every song to a tempo",
                   [&](auto& value) { output.target_bpm = parse_number(value); });
  arguments.option("--loudness", "LUFS", "Bring every song to a loudness, such as -14",
                   [&](auto& value) { output.loudness = parse_number(value); });
  arguments.option("--daw", "LIST", "Also write any of midi (a tempo map), reaper and dawproject",
                   [&](auto& value) {
                     for (const std::string& name : split(value, ',')) {
                       const std::size_t format =
                           parse_choice(name, {kSessionFormatNames.begin(), kSessionFormatNames.end()});
                       output.sessions.insert(static_cast<SessionFormat>(format));
                     }
                   });
}

void add_place_options(Arguments& arguments, SeparateOptions& options,
                       std::optional<std::filesystem::path>& folder) {
  BatchOptions& batch = options.batch;
  arguments.section("Where to write");
  arguments.option("-o,--out", "DIR", "The output folder (separated); - sends one file to stdout",
                   [&folder](auto& value) { folder = value; });
  arguments.flag("--beside-source", "Next to each input instead", batch.beside_source);
  arguments.option("--filename", "TEMPLATE", "Such as '{artist}/{title} - {stem}.{ext}'",
                   [&batch](auto& value) { batch.output.name_template = value; });
  arguments.flag("--portable-names", "Make every name valid on exFAT and Windows",
                 batch.output.portable_names);
  arguments.flag("--overwrite", "Replace what is there, instead of skipping or numbering", batch.overwrite);
  arguments.flag("--dry-run", "Show names and sizes, and stop", options.dry_run);
}

std::string read_stream(std::FILE* stream, const std::filesystem::path& name) {
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (std::feof(stream) == 0) {
    bytes.append(block.data(), std::fread(block.data(), 1, block.size(), stream));
    if (std::ferror(stream) != 0) throw file_error(name, "cannot be read");
    if (std::ssize(bytes) > kMaxListBytes)
      throw file_error(name, concat("is past the limit of ", kMaxListBytes, " bytes"));
  }
  return bytes;
}

/// A list may also come down a pipe: standard input, or a shell's `<(find ...)`.
std::vector<std::filesystem::path> paths_listed_in(const std::string& list) {
  if (list == "-") return parse_file_list(read_stream(stdin, "standard input"));
  std::error_code unknown;
  if (!std::filesystem::is_fifo(list, unknown)) return read_file_list(list);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> pipe(std::fopen(list.c_str(), "rb"), std::fclose);
  if (!pipe) throw file_error(list, "cannot be read");
  return parse_file_list(read_stream(pipe.get(), list));
}

std::vector<std::filesystem::path> gather_inputs(const std::vector<std::string>& words,
                                                 const std::vector<std::string>& lists) {
  if (words.empty() && lists.empty())
    throw usage_error("name a song to split, as in `unbraid song.mp3`; see --help");
  std::vector<std::filesystem::path> inputs;
  const auto add_list = [&inputs](const std::string& list) {
    // In a list, that is the name of a file.
    for (const std::filesystem::path& path : paths_listed_in(list))
      inputs.push_back(path == kStandardStream ? "." / path : path);
  };
  for (const std::string& word : words) is_playlist(word) ? add_list(word) : inputs.push_back(word);
  std::ranges::for_each(lists, add_list);
  if (inputs.empty()) throw Error("the list names no files");
  return inputs;
}

}  // namespace

std::optional<SeparateOptions> parse_separate_options(const Invocation& call) {
  SeparateOptions options;
  BatchOptions& batch = options.batch;
  std::vector<std::string> lists;
  std::optional<AudioFormat> format;
  std::optional<std::filesystem::path> folder;
  bool wants_version = false;
  bool wants_models = false;

  Arguments arguments(kSeparateUsage, closing_help());
  arguments.allow_pipes();
  arguments.flag("--version", "Print the version", wants_version);
  arguments.flag("--list-models", "List the models", wants_models);
  call.output.add_options(arguments);
  add_input_options(arguments, batch, lists);
  add_stem_options(arguments, options);
  add_music_options(arguments, batch.output);
  add_format_options(arguments, batch.output, format);
  add_place_options(arguments, options, folder);
  options.engine.add_to(arguments);
  const auto words = arguments.parse(call.words);
  if (wants_version) print(concat("unbraid ", version(), '\n'));
  if (wants_models) list_models(ModelStore(options.engine.repo), call.output);
  if (!words || wants_version || wants_models) return std::nullopt;

  if (folder && batch.beside_source) throw usage_error("choose only one of -o and --beside-source");
  if (options.semitones && batch.output.target_key)
    throw usage_error("choose only one of --pitch and --target-key");
  if (options.speed && batch.output.target_bpm)
    throw usage_error("choose only one of --speed and --target-bpm");
  // Without the limiter, a song with sharp peaks could not reach the loudness.
  if (batch.output.loudness && !arguments.was_given("--clip-mode")) batch.output.clip_mode = ClipMode::limit;
  batch.folder = folder.value_or(batch.folder);
  batch.output.format = format.value_or(format_implied_by(batch.output.name_template));
  batch.output.wav_was_named = format == AudioFormat::wav;
  batch.output.mix_title = options.mix;  // until the model is known
  batch.separation = options.engine.separation;
  batch.validate();
  const auto piped_inputs = std::ranges::count(*words, kStandardStream);
  if (piped_inputs + std::ranges::count(lists, kStandardStream) > 1)
    throw usage_error("standard input can be read only once");
  if (piped_inputs > 0 && batch.beside_source)
    throw usage_error("standard input has no folder to write beside");
  options.to_pipe = batch.folder == kStandardStream;
  if (options.to_pipe && (options.dry_run || call.output.wants_json())) {
    throw usage_error("with -o -, standard output has no room for --json or --dry-run");
  }
  options.inputs = gather_inputs(*words, lists);
  return options;
}

}  // namespace unbraid::cli
