#include "app/cli/commands.h"
#include "app/cli/format_options.h"
#include "app/cli/pipes.h"
#include "app/engine/export/error_names.h"
#include "app/engine/export/export.h"
#include "dsp/base/text.h"
#include "dsp/mix/excerpt.h"

namespace unbraid::cli {
namespace {

constexpr const char* kDecodeUsage = R"(Usage: unbraid decode [options] INPUT OUTPUT

Writes a file's audio just as it would be split, and splits nothing. Either name may be -
for a pipe. The format follows OUTPUT's extension, and WAV and AIFF hold floats by default.)";

struct DecodeRequest {
  std::filesystem::path input;
  std::filesystem::path output;
  std::optional<int> track;
  Excerpt excerpt;
  ExportOptions form;
  bool overwrite = false;
};

std::optional<DecodeRequest> parse_decode_request(const Invocation& call) {
  DecodeRequest request;
  std::optional<AudioFormat> format;
  std::vector<std::string> outputs;
  Arguments arguments(kDecodeUsage);
  arguments.allow_pipes();
  call.output.add_options(arguments);
  arguments.option("-o,--out", "OUTPUT", "Another way to name the output",
                   [&](auto& value) { outputs.push_back(value); });
  arguments.flag("--overwrite", "Replace the output if it is there", request.overwrite);
  add_source_options(arguments, request.track, request.excerpt);
  add_format_options(arguments, request.form, format);
  std::optional<std::vector<std::string>> words = arguments.parse(call.words);
  if (!words) return std::nullopt;
  const bool has_input = !words->empty();
  words->insert(words->end(), outputs.begin(), outputs.end());
  if (!has_input || words->size() != 2)
    throw usage_error("name an input and an output, as in `unbraid decode a.mp3 a.wav`");
  request.input = words->front();
  request.output = words->back();
  if (request.output == kStandardStream && call.output.wants_json()) {
    throw usage_error("the audio and --json cannot both go to standard output");
  }
  request.form.format = format.value_or(format_implied_by(words->back()));
  if (request.form.format == AudioFormat::stem)
    throw usage_error("an NI Stems file needs stems, and decode makes none");
  if (!request.form.depth && request.form.format != AudioFormat::flac)
    request.form.depth = SampleDepth::float32;
  request.excerpt.validate();
  return request;
}

Error output_is_there(const std::filesystem::path& output) {
  return file_error(output, "is there already; use --overwrite to replace it");
}

/// `shown` is what messages call the input.
ExportResult decode_to_file(const DecodeRequest& request, const std::filesystem::path& shown,
                            const Invocation& call) {
  const auto warn = [&](const std::vector<std::string>& notices) {
    for (const std::string& notice : notices) call.output.notice(file_error(shown, notice).what());
  };
  const DecodedAudio decoded = decode_audio(request.input, {.stop = call.stop, .stream = request.track});
  warn(decoded.notices);
  ExportJob job{
      .stems = *decoded.audio,
      .layout = std::vector<std::string>{"audio"},
      .origin = {request.input, decoded.format, read_tags(request.input)},
      .options = request.form,
      .paths = {request.output},
      .range = naming_file(shown, [&] { return request.excerpt.frames_of(decoded.audio->shape()); }),
      .workers = {.stop = call.stop}};
  if (!request.overwrite) {
    job.next_paths = [&]() -> std::vector<std::filesystem::path> { throw output_is_there(request.output); };
  }
  ExportResult result = export_audio(job);
  warn(result.notices);
  return result;
}

}  // namespace

int decode_command(const Invocation& call) {
  const std::optional<DecodeRequest> asked = parse_decode_request(call);
  if (!asked) return kExitSuccess;
  const bool from_pipe = asked->input == kStandardStream;
  const bool to_pipe = asked->output == kStandardStream;
  std::error_code unknown;
  if (!to_pipe && !asked->overwrite && std::filesystem::exists(asked->output, unknown))
    throw output_is_there(asked->output);

  DecodeRequest request = *asked;
  std::optional<WorkFolder> folder;
  if (from_pipe || to_pipe) folder.emplace();
  if (from_pipe) request.input = save_standard_input(*folder, call.stop);
  if (to_pipe) request.output = folder->path() / "stdout";
  const std::filesystem::path shown = from_pipe ? "standard input" : asked->input;
  const ExportResult result =
      reporting_as(shown, request.input, [&] { return decode_to_file(request, shown, call); });
  if (to_pipe) send_to_standard_output(request.output, call.stop);

  JsonObject done = json_event("done").text("input", asked->input.string()).paths("outputs", result.paths);
  done.integer("rate", result.shape.rate).integer("channels", result.shape.channels);
  call.output.event(done.integer("frames", result.shape.frames).number("gain", result.gain, 7));
  return kExitSuccess;
}

}  // namespace unbraid::cli
