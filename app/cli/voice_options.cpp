#include "app/cli/voice_options.h"

#include "dsp/base/text.h"

namespace unbraid::cli {

void VoiceOptions::add_excerpt_to(Arguments& arguments, const std::string& subject) {
  arguments.option("--start", "TIME", concat("Listen to ", subject, " from here, in seconds or m:ss"),
                   [this](auto& value) { excerpt.start = parse_time(value); });
  arguments.option("--end", "TIME", "And up to here",
                   [this](auto& value) { excerpt.end = parse_time(value); });
}

void VoiceOptions::add_to(Arguments& arguments) {
  arguments.section("Voice");
  arguments.option("-n,--encoder", "NAME|PATH", concat("The voice encoder (", kBuiltinModel, ")"),
                   [this](auto& value) { encoder = value; });
  arguments.flag("--no-separate", "The voice is already alone", alone);
  engine.add_to(arguments, "--model");
}

VoiceTools::VoiceTools(const Invocation& call, const VoiceOptions& options,
                       const std::filesystem::path& first_input)
    : output_(call.output),
      pool_(options.engine.thread_count()),
      listener_{.workers = {.pool = &pool_, .stop = call.stop}},
      isolation_{.settings = options.engine.separation, .excerpt = options.excerpt} {
  isolation_.settings.validate();
  isolation_.excerpt.validate();
  if (!first_input.empty()) probe_audio(first_input);
  listener_.encoder = obtain_encoder(ModelStore(options.engine.repo), options.encoder,
                                     fetch_options(call, options.engine.offline));
  if (!options.alone) isolation_.model = options.engine.obtain(call).model;
}

voices::Listener VoiceTools::watching(const std::filesystem::path& file) const {
  voices::Listener listener = listener_;
  listener.on_progress = [this, label = file.filename().string(), stopwatch = Stopwatch()](double fraction) {
    if (output_.is_progress_due())
      output_.progress(label, fraction, seconds_left(stopwatch.seconds(), fraction));
  };
  return listener;
}

voices::IsolatedVoice VoiceTools::isolate(const std::filesystem::path& file) const {
  voices::IsolatedVoice voice(file, isolation_, watching(file));
  for (const std::string& notice : voice.song().decoded.notices)
    output_.notice(file_error(file, notice).what());
  return voice;
}

}  // namespace unbraid::cli
