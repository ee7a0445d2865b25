#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/engine_options.h"
#include "app/engine/score/score.h"
#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

constexpr const char* kScoreUsage = R"(Usage: unbraid score [options] FOLDER...

Prints SDR and SI-SDR in dB for each stem of each song, and their medians. A song is
a .stem.mp4 file, or a folder with mixture.wav, drums.wav, vocals.wav and so on, which
may be FLAC. A stem that is silent in a song is left out.)";

class ScoreTable {
 public:
  ScoreTable(Output& output, const std::vector<std::string>& stems,
             const std::vector<std::filesystem::path>& songs)
      : output_(output), stems_(stems) {
    constexpr std::string_view kCorner = "SDR / SI-SDR";
    label_columns_ = columns_of(kCorner);
    for (const auto& song : songs) label_columns_ = std::max(label_columns_, columns_of(label_of(song)));
    std::string heading = padded(kCorner, label_columns_);
    for (const std::string& stem : stems) heading += right_aligned(stem, kCellColumns);
    output.result(heading);
  }

  static std::string label_of(const std::filesystem::path& song) {
    return (song.has_filename() ? song : song.parent_path()).filename().string();
  }

  void add_song(const std::filesystem::path& song, const SongScore& score) {
    const std::optional<double> share = score.vocal_share;
    add_row(label_of(song), score.stems,
            share ? concat("  no singer: ", fixed(100 * *share, 1), "% of the energy in vocals") : "");
    JsonObject event = json_event("song").text("song", song.string()).object("stems", as_json(score.stems));
    output_.event(share ? event.number("vocal_share", *share, 5) : event.null("vocal_share"));
  }

  void add_medians(std::span<const SongScore> songs, const Model& model) {
    const StemScores medians = median_scores(songs);
    add_row("median", medians, "");
    output_.event(json_event("median")
                      .text("model", model.name)
                      .integer("songs", std::ssize(songs))
                      .object("stems", as_json(medians)));
  }

 private:
  static constexpr int kCellColumns = 17;

  static std::string right_aligned(const std::string& text, int columns) {
    return std::string(std::max(columns - columns_of(text), 1), ' ') + text;
  }

  void add_row(std::string_view label, const StemScores& scores, std::string_view remark) {
    std::string row = padded(label, label_columns_);
    for (const std::optional<StemScore>& score : scores) {
      row += right_aligned(
          score ? concat(fixed(score->sdr, 2), " /", right_aligned(fixed(score->si_sdr, 2), 6)) : "-",
          kCellColumns);
    }
    output_.result(concat(row, remark));
  }

  JsonObject as_json(const StemScores& scores) const {
    JsonObject json;
    for (std::size_t stem = 0; stem < scores.size(); ++stem) {
      if (const std::optional<StemScore>& score = scores[stem]) {
        json.object(stems_[stem],
                    JsonObject().number("sdr", score->sdr, 4).number("si_sdr", score->si_sdr, 4));
      } else {
        json.null(stems_[stem]);
      }
    }
    return json;
  }

  Output& output_;
  const std::vector<std::string>& stems_;
  int label_columns_ = 0;
};

}  // namespace

int score_command(const Invocation& call) {
  Output& output = call.output;
  EngineOptions engine;
  Arguments arguments(kScoreUsage);
  output.add_options(arguments);
  engine.add_to(arguments);
  const auto folders = arguments.parse(call.words);
  if (!folders) return kExitSuccess;
  if (folders->empty())
    throw usage_error("name a folder of songs with true stems; see `unbraid score --help`");
  engine.separation.validate();

  std::vector<std::filesystem::path> songs;
  for (const std::string& folder : *folders)
    std::ranges::move(find_scorable_songs(folder), std::back_inserter(songs));
  const Model model = engine.obtain(call).model;
  ThreadPool pool(engine.thread_count());
  const Workers workers{.pool = &pool, .stop = call.stop};

  const std::vector<std::string> stems = model.layout().ids();
  ScoreTable table(output, stems, songs);
  std::vector<SongScore> scores;
  const Stopwatch stopwatch;
  for (std::size_t index = 0; index < songs.size(); ++index) {
    const auto show_progress = [&](double fraction) {
      if (!output.is_progress_due()) return;
      const double overall = (static_cast<double>(index) + fraction) / static_cast<double>(songs.size());
      output.progress(ScoreTable::label_of(songs[index]), overall,
                      seconds_left(stopwatch.seconds(), overall));
    };
    try {
      scores.push_back(score_song(songs[index], model, engine.separation, workers, show_progress));
      table.add_song(songs[index], scores.back());
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::failed) throw;
      output.failed(songs[index], error.what());
    }
  }
  if (!scores.empty()) table.add_medians(scores, model);
  return scores.size() == songs.size() ? kExitSuccess : kExitFailure;
}

}  // namespace unbraid::cli
