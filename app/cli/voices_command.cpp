#include "app/cli/commands.h"
#include "app/cli/format_options.h"
#include "app/cli/voice_options.h"
#include "app/engine/export/export.h"
#include "app/engine/voices/diarise.h"
#include "app/engine/voices/singer_stems.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"

namespace unbraid::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kVoicesUsage = R"(Usage: unbraid voices [options] FILE

Prints who sings when, as Audacity labels: start, end and name, parted by tabs.
It tells apart singers who take turns, and not those who sing at once.)";

/// In place of a model's name, for a voice that was not separated.
constexpr const char* kNoModel = "voices";

struct SplitOptions {
  bool wanted = false;
  bool overwrite = false;
  fs::path folder = "separated";
  ExportOptions output;
};

void print_turns(const Singers& singers, const voices::IsolatedVoice& voice, Output& output) {
  const auto seconds = [&](Frame frame) {
    return static_cast<double>(voice.range().start + frame) / voice.song().shape().rate;
  };
  for (const auto& [range, singer] : singers.turns) {
    const std::string& name = singers.people[singer].name;
    output.fields({fixed(seconds(range.start), 6), fixed(seconds(range.end), 6), name});
    output.event(json_event("turn")
                     .number("start", seconds(range.start), 6)
                     .number("end", seconds(range.end), 6)
                     .text("singer", name));
  }
}

void write_singers(const fs::path& file, const voices::IsolatedVoice& voice, const Singers& singers,
                   const SplitOptions& split, const VoiceTools& tools, Output& output) {
  const std::optional<Model>& model = tools.isolation().model;
  voices::SingerStems stems(voice.vocal(), singers);
  ExportJob job{
      .stems = stems,
      .origin = {file, voice.song().decoded.format, voice.song().tags, model ? model->name : kNoModel},
      .options = split.output,
      .workers = tools.listener().workers,
      .excerpt = voice.range()};
  std::vector<std::string> names;
  for (std::size_t singer = 1; singer <= singers.people.size(); ++singer)
    names.push_back(concat("singer", singer));
  job.layout = names;
  const fs::path folder = split.folder / (model ? model->folder_name() : kNoModel);
  if (split.overwrite) {
    for (const fs::path& name : export_names(job.options, job.layout, job.origin))
      job.paths.push_back(folder / name);
  }
  const ExportResult result = split.overwrite ? export_audio(job) : export_to_unused_paths(job, folder);
  job.paths = result.paths;
  for (const std::string& notice : result.notices) output.notice(file_error(file, notice).what());
  for (const fs::path& path : job.paths) output.status("Wrote " + path.string());
  job.layout = std::vector{concat("singer", singers.people.size() + 1)};
  if (const fs::path next = folder / export_names(job.options, job.layout, job.origin).front();
      split.overwrite && file_id(next))
    output.notice(file_error(next, "is left from an earlier run, and is not one of these singers").what());
  output.event(json_event("done").text("input", file.string()).paths("outputs", job.paths));
}

}  // namespace

int voices_command(const Invocation& call) {
  VoiceOptions options;
  std::optional<int> count;
  SplitOptions split;
  std::optional<AudioFormat> format;
  Arguments arguments(kVoicesUsage);
  arguments.option("--count", "N", "How many singers there are, if you know",
                   [&count](auto& value) { count = parse_integer(value, 1, kMaxSingers); });
  options.add_excerpt_to(arguments, "the file");
  call.output.add_options(arguments);
  arguments.section("A stem for each singer");
  arguments.flag("--split", "Write singer1.wav and so on, which add up to the vocals", split.wanted);
  arguments.option("-o,--out", "DIR", "The output folder (separated)",
                   [&split](auto& value) { split.folder = value; });
  arguments.flag("--overwrite", "Replace what is there, instead of numbering", split.overwrite);
  add_format_options(arguments, split.output, format);
  options.add_to(arguments);
  const auto words = arguments.parse(call.words);
  if (!words) return kExitSuccess;
  if (words->size() != 1) throw usage_error("name one file, as in `unbraid voices duet.mp3`");
  if (format == AudioFormat::stem) throw usage_error("an NI Stems file cannot hold a stem for each singer");
  if (!split.wanted && (format || split.overwrite || split.folder != SplitOptions{}.folder))
    throw usage_error("the labels go to standard output; to write a stem for each singer, add --split");
  split.output.format = format.value_or(AudioFormat::wav);
  if (split.wanted) check_writable_folder(split.folder);

  const fs::path file = words->front();
  const VoiceTools tools(call, options, file);
  const voices::IsolatedVoice voice = tools.isolate(file);
  const Singers singers =
      naming_file(file, [&] { return voices::find_singers(voice.vocal(), tools.listener(), count); });
  if (singers.people.empty()) throw file_error(file, voices::kNoVoice);
  if (count && std::ssize(singers.people) < *count) {
    call.output.notice(concat(file.string(), ": there is only enough voice for ",
                              counted(std::ssize(singers.people), "singer")));
  }
  print_turns(singers, voice, call.output);
  if (split.wanted) write_singers(file, voice, singers, split, tools, call.output);
  return kExitSuccess;
}

}  // namespace unbraid::cli
