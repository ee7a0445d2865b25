#include <algorithm>
#include <cmath>

#include "app/cli/commands.h"
#include "app/cli/engine_options.h"
#include "app/engine/analysis/analyse.h"
#include "app/engine/batch/inputs.h"
#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

constexpr const char* kAnalyseUsage = R"(Usage: unbraid analyse [options] FILE|FOLDER...

Prints each song's tempo, meter, key, tuning and loudness. --json adds its beats, bar
lines and chords. Speech and silence have no tempo and no key.)";

constexpr int kTimeDecimals = 4;

enum class Labels { none, beats, chords };

std::string sureness(double confidence) {
  return confidence >= 0.7 ? "sure" : confidence >= 0.4 ? "likely" : "unsure";
}

std::string with_sign(double value, int decimals) {
  std::string digits = fixed(std::abs(value), decimals);
  if (digits == fixed(0, decimals)) return digits;
  return concat(value < 0 ? '-' : '+', digits);
}

std::string tempo_text(const Analysis& analysis) {
  const BeatGrid& grid = analysis.grid;
  if (grid.empty()) return "none";
  const double bpm = std::round(grid.bpm * 1000) / 1000;
  return concat(grid.steady ? "" : "about ", bpm, " BPM, ", grid.steady ? "steady" : "drifting", " (",
                sureness(analysis.tempo_confidence), ')');
}

std::string key_text(const Analysis& analysis) {
  if (!analysis.key) return "none";
  return concat(analysis.key->name(), ", ", analysis.key->camelot(), " (", sureness(analysis.key_confidence),
                ')');
}

std::string tuning_text(double cents) {
  return concat(with_sign(cents, 0), " cents (A = ", fixed(440 * std::exp2(cents / 1200), 1), " Hz)");
}

std::string loudness_text(const Loudness& loudness) {
  if (!loudness.true_peak) return "silent";
  return concat(loudness.lufs ? with_sign(*loudness.lufs, 1) + " LUFS" : "too short or too quiet",
                ", true peak ", with_sign(*loudness.true_peak, 1), " dBTP");
}

void print_summary(const std::filesystem::path& file, const Analysis& analysis, Output& output) {
  output.result(file.string());
  output.result("  Tempo     " + tempo_text(analysis));
  if (!analysis.grid.empty()) output.result(concat("  Meter     ", analysis.grid.meter, " beats to the bar"));
  output.result("  Key       " + key_text(analysis));
  if (analysis.tuning_cents) output.result("  Tuning    " + tuning_text(*analysis.tuning_cents));
  output.result("  Loudness  " + loudness_text(analysis.loudness));
}

/// Each is named "bar.beat". Those before the first bar line end bar 0.
void print_beats(const BeatGrid& grid, Output& output) {
  const int first_downbeat = grid.downbeats.empty() ? 0 : grid.downbeats.front();
  int bar = 0;
  int bar_start = std::min(0, first_downbeat - grid.meter);
  for (int beat = 0; beat < std::ssize(grid.beats); ++beat) {
    if (std::ranges::binary_search(grid.downbeats, beat)) {
      ++bar;
      bar_start = beat;
    }
    const std::string time = fixed(grid.beats[beat], kTimeDecimals);
    output.fields({time, time, concat(bar, '.', beat - bar_start + 1)});
  }
}

void print_chords(const Analysis& analysis, Output& output) {
  for (const auto& [start, end, chord] : analysis.chords)
    output.fields({fixed(start, kTimeDecimals), fixed(end, kTimeDecimals), chord.name(analysis.key)});
}

JsonObject analysis_event(const std::filesystem::path& file, const Analysis& analysis) {
  const BeatGrid& grid = analysis.grid;
  JsonObject event = json_event("analysis").text("input", file.string());
  if (grid.empty()) {
    event.null("bpm").null("steady").null("meter");
  } else {
    event.number("bpm", grid.bpm, 4).boolean("steady", grid.steady).integer("meter", grid.meter);
  }
  event.number("tempo_confidence", analysis.tempo_confidence, 2);
  if (analysis.key) {
    event.text("key", analysis.key->name()).text("camelot", analysis.key->camelot());
  } else {
    event.null("key").null("camelot");
  }
  std::vector<JsonObject> chords;
  chords.reserve(analysis.chords.size());
  for (const auto& [start, end, chord] : analysis.chords) {
    chords.push_back(JsonObject()
                         .number("start", start, kTimeDecimals)
                         .number("end", end, kTimeDecimals)
                         .text("chord", chord.name(analysis.key)));
  }
  return event.number("key_confidence", analysis.key_confidence, 2)
      .number_or_null("tuning_cents", analysis.tuning_cents, 1)
      .number_or_null("lufs", analysis.loudness.lufs, 2)
      .number_or_null("true_peak", analysis.loudness.true_peak, 2)
      .numbers("beats", grid.beats, kTimeDecimals)
      .numbers("downbeats", grid.downbeat_times(), kTimeDecimals)
      .objects("chords", chords);
}

void report_on(const std::filesystem::path& file, Analyser analyser, Labels labels, Output& output) {
  analyser.on_progress = [&, stopwatch = Stopwatch()](double fraction) {
    if (output.is_progress_due())
      output.progress(file.filename().string(), fraction, seconds_left(stopwatch.seconds(), fraction));
  };
  analyser.on_notice = [&](const std::string& notice) { output.notice(file_error(file, notice).what()); };
  const Analysis analysis = analyse_file(file, analyser);
  if (labels == Labels::none) print_summary(file, analysis, output);
  if (labels == Labels::beats) print_beats(analysis.grid, output);
  if (labels == Labels::chords) print_chords(analysis, output);
  output.event(analysis_event(file, analysis));
}

}  // namespace

int analyse_command(const Invocation& call) {
  EngineOptions engine;
  std::string tracker;
  bool wants_beats = false;
  bool wants_chords = false;
  Arguments arguments(kAnalyseUsage);
  arguments.flag("--beats", "Print one song's beats, as Audacity labels", wants_beats);
  arguments.flag("--chords", "Print its chords in the same way", wants_chords);
  arguments.option("-n,--tracker", "NAME|PATH", "What finds the beats: builtin, or beat-this (81 MB)",
                   [&tracker](auto& value) { tracker = value; });
  arguments.option("--repo", "DIR", "A folder of models, in place of the store",
                   [&engine](auto& value) { engine.repo = value; });
  arguments.flag("--offline", "Never download", engine.offline);
  add_threads_option(arguments, engine.threads);
  call.output.add_options(arguments);
  const auto words = arguments.parse(call.words);
  if (!words) return kExitSuccess;
  if (words->empty()) throw usage_error("name a song, as in `unbraid analyse song.mp3`");
  if (wants_beats && wants_chords) throw usage_error("choose either --beats or --chords");
  const Labels labels = wants_beats ? Labels::beats : wants_chords ? Labels::chords : Labels::none;

  const std::vector<std::filesystem::path> paths(words->begin(), words->end());
  const std::vector<Input> inputs = find_inputs(paths, call.stop, Scan::stems_too);
  if (labels != Labels::none && inputs.size() > 1 && !call.output.wants_json())
    throw usage_error("labels are of one song; for several, use --json");
  ThreadPool pool(engine.thread_count());
  const Analyser analyser{
      .workers = {.pool = &pool, .stop = call.stop},
      .network = obtain_beat_network(ModelStore(engine.repo), tracker, fetch_options(call, engine.offline))};
  int exit_code = kExitSuccess;
  for (const Input& input : inputs) {
    try {
      if (!input.error.empty()) throw Error(input.error);
      report_on(input.file, analyser, labels, call.output);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::failed) throw;
      call.output.failed(input.file, error.what());
      exit_code = kExitFailure;
    }
  }
  return exit_code;
}

}  // namespace unbraid::cli
