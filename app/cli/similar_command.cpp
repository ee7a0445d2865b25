#include <algorithm>

#include "app/cli/commands.h"
#include "app/cli/voice_options.h"
#include "app/engine/batch/inputs.h"
#include "app/engine/voices/style_cache.h"
#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kSimilarUsage = R"(Usage: unbraid similar [options] QUERY FOLDER...

Ranks songs by how like the voice in QUERY theirs is: a score from -1 to 1, a tab
and a path, best first. QUERY is a song, or a vector from `unbraid style`.)";

struct Match {
  double score = 0;
  fs::path file;
};

bool is_vector_file(const fs::path& file) {
  return lower_case(file.extension().string()) == ".npy";
}

voices::StyleVector query_vector(const fs::path& query, const VoiceTools& tools) {
  if (is_vector_file(query)) {
    const voices::StyleVector vector = voices::load_vector(query);
    const VoiceEncoder& encoder = tools.listener().encoder;
    naming_file(query, [&] { voices::require_encoder(vector, encoder.name, encoder.hash); });
    return vector;
  }
  if (auto vector = voices::cached_style(query, tools.isolation(), tools.watching(query)))
    return *std::move(vector);
  throw file_error(query, voices::kNoVoice);
}

class Search {
 public:
  Search(const VoiceTools& tools, voices::StyleVector wanted, Output& output)
      : wanted_(std::move(wanted)),
        isolation_(tools.isolation()),
        listener_(tools.listener()),
        output_(output) {
    isolation_.excerpt = {};  // it is of the query
  }

  /// False if any song could not be read.
  bool listen_to(std::span<const Input> songs) {
    const Stopwatch stopwatch;
    bool all_read = true;
    for (std::size_t index = 0; index < songs.size(); ++index) {
      throw_if_stopped(listener_.workers.stop);
      listener_.on_progress = [&](double fraction) {
        const double overall = (static_cast<double>(index) + fraction) / static_cast<double>(songs.size());
        if (output_.is_progress_due())
          output_.progress(songs[index].file.filename().string(), overall,
                           seconds_left(stopwatch.seconds(), overall));
      };
      try {
        listener_.on_progress(0);
        add(songs[index]);
      } catch (const Error& error) {
        if (error.kind() != Error::Kind::failed) throw;
        output_.failed(songs[index].file, error.what());
        all_read = false;
      }
    }
    listener_.on_progress = nullptr;
    return all_read;
  }

  void print() {
    std::ranges::sort(matches_, {}, [](const Match& match) { return std::pair(-match.score, match.file); });
    for (const auto& [score, file] : matches_) {
      output_.fields({fixed(score, 4), file.string()});
      output_.event(json_event("match").number("score", score, 4).text("input", file.string()));
    }
  }

 private:
  void add(const Input& song) {
    if (!song.error.empty()) throw Error(song.error);
    if (const auto style = voices::cached_style(song.file, isolation_, listener_)) {
      matches_.push_back({voices::similarity(wanted_, *style), song.file});
    } else {
      output_.event(json_event("no_voice").text("input", song.file.string()));
      output_.status(file_error(song.file, voices::kNoVoice).what());
    }
  }

  voices::StyleVector wanted_;
  voices::Isolation isolation_;
  voices::Listener listener_;
  Output& output_;
  std::vector<Match> matches_;
};

}  // namespace

int similar_command(const Invocation& call) {
  VoiceOptions options;
  Arguments arguments(kSimilarUsage);
  options.add_excerpt_to(arguments, "the query");
  call.output.add_options(arguments);
  options.add_to(arguments);
  const auto words = arguments.parse(call.words);
  if (!words) return kExitSuccess;
  if (words->size() < 2)
    throw usage_error("name a song and a folder, as in `unbraid similar song.mp3 ~/Music`");

  const fs::path query = words->front();
  if (is_vector_file(query) && !options.excerpt.is_whole())
    throw usage_error("--start and --end need a song as the query");
  const VoiceTools tools(call, options, is_vector_file(query) ? fs::path() : query);
  Search search(tools, query_vector(query, tools), call.output);
  const std::vector<fs::path> library(words->begin() + 1, words->end());
  const bool all_read =
      search.listen_to(find_inputs(library, call.stop, options.alone ? Scan::stems_too : Scan::songs));
  search.print();
  return all_read ? kExitSuccess : kExitFailure;
}

}  // namespace unbraid::cli
