#include "app/cli/format_options.h"

#include <algorithm>
#include <array>

#include "dsp/base/text.h"

namespace unbraid::cli {
namespace {

/// Several options can set one value, and they must agree.
template <class Value>
void set_once(std::optional<Value>& target, Value value, std::string_view what) {
  if (target && *target != value) throw usage_error(concat("choose only one ", what));
  target = value;
}

}  // namespace

void add_format_options(Arguments& arguments, ExportOptions& output, std::optional<AudioFormat>& format) {
  std::vector<std::string_view> names(kAudioFormats.size());
  std::ranges::transform(kAudioFormats, names.begin(), [](AudioFormat each) { return name_of(each); });
  const auto format_flag = [&format](AudioFormat value) {
    return [&format, value] { set_once(format, value, "format"); };
  };
  const auto depth_flag = [&output](SampleDepth value) {
    return [&output, value] { set_once(output.depth, value, "depth"); };
  };
  arguments.section("Format");
  arguments.option("--format", "FORMAT", join(names, ", ") + " (wav)", [&format, names](auto& value) {
    set_once(format, kAudioFormats[parse_choice(value, names)], "format");
  });
  arguments.flag("--mp3", "--format mp3", format_flag(AudioFormat::mp3));
  arguments.flag("--flac", "--format flac", format_flag(AudioFormat::flac));
  arguments.flag("--int16", "16 bits, dithered (the default is the input's depth)",
                 depth_flag(SampleDepth::int16));
  arguments.flag("--int24", "24 bits", depth_flag(SampleDepth::int24));
  arguments.flag("--float32", "32-bit floats, never scaled", depth_flag(SampleDepth::float32));
  arguments.option(
      "--mp3-bitrate,--bitrate", "KBPS", "Of any lossy format (320 for MP3)",
      [&output](auto& value) { output.bitrate = parse_integer(value, kMinBitrate, kMaxBitrate); });
  arguments.option("--mp3-preset", "N", "From 2, the best, to 7, the fastest (2)",
                   [&output](auto& value) { output.mp3_preset = parse_integer(value, 0, 9); });
  arguments.option("--clip-mode", "MODE", "rescale, clamp or limit (rescale)", [&output](auto& value) {
    constexpr std::array kModes{ClipMode::rescale, ClipMode::clamp, ClipMode::limit, ClipMode::clamp};
    output.clip_mode = kModes[parse_choice(value, {"rescale", "clamp", "limit", "none"})];
  });
}

AudioFormat format_implied_by(const std::string& name) {
  const auto found = std::ranges::find_if(kAudioFormats, [lower = lower_case(name)](AudioFormat format) {
    return lower.ends_with(concat('.', extension_of(format)));
  });
  return found != kAudioFormats.end() ? *found : AudioFormat::wav;
}

void add_source_options(Arguments& arguments, std::optional<int>& track, Excerpt& excerpt) {
  arguments.option("--track", "N", "Which of a file's audio tracks, from 1", [&track](auto& value) {
    constexpr int kMostTracks = 1000;
    track = parse_integer(value, 1, kMostTracks) - 1;
  });
  arguments.option("--start", "TIME", "Export from here, in seconds or m:ss",
                   [&excerpt](auto& value) { excerpt.start = parse_time(value); });
  arguments.option("--end", "TIME", "Export up to here",
                   [&excerpt](auto& value) { excerpt.end = parse_time(value); });
}

}  // namespace unbraid::cli
