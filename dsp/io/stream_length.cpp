#include "dsp/io/stream_length.h"

extern "C" {
#include <libavutil/intreadwrite.h>
#include <libavutil/parseutils.h>
}

#include <algorithm>
#include <sstream>

#include "dsp/io/chunks.h"

namespace unbraid {
namespace {

/// Where the music lies among a stream's frames. The length is 0 if the file does not say.
struct Gapless {
  Frame delay = 0;
  Frame length = 0;
};

/// The second and fourth fields of iTunes' tag.
Gapless itunes_gapless(const ffmpeg::Demuxer& input) {
  std::istringstream fields(ffmpeg::metadata(input.format().metadata, "iTunSMPB"));
  Gapless stated;
  Frame unused = 0;
  fields >> std::hex >> unused >> stated.delay >> unused >> stated.length;
  return fields ? stated : Gapless{};
}

/// CAF's packet table starts with the counts of packets, of valid frames and of priming frames.
Gapless caf_gapless(const File& file) {
  const std::string table = chunk_body(file, "pakt", 20);
  if (table.size() < 20) return {};
  return {.delay = static_cast<Frame>(number_in(table.substr(16), ByteOrder::big)),
          .length = static_cast<Frame>(number_in(table.substr(8, 8), ByteOrder::big))};
}

/// For the containers in which FFmpeg does not read these itself.
Padding unread_padding(const ffmpeg::Demuxer& input, Frame decoded) {
  constexpr Frame kMp3DecoderDelay = 529;  // which iTunes does not count
  const std::string container = input.container();
  const Gapless stated = container == "caf" ? caf_gapless(input.file()) : itunes_gapless(input);
  // A tag may have been copied from another file, so one that is far off is not believed.
  if (stated.delay <= 0 || stated.delay > kMaxPadding || stated.length <= 0) return {};
  const Frame spare = decoded - stated.length - stated.delay;
  if (spare < 0 || spare > kMaxPadding) return {};
  const Frame leading = std::min(stated.delay + (container == "mp3" ? kMp3DecoderDelay : 0), decoded - 1);
  return {leading, std::max<Frame>(decoded - leading - stated.length, 0)};
}

Frame duration_in_frames(const AVStream& stream, int rate) {
  return stream.duration > 0 ? av_rescale_q(stream.duration, stream.time_base, {1, rate}) : 0;
}

/// An edit list is often in milliseconds, while the media's own length is exact. The media's length is
/// therefore taken unless the edit really cuts it.
Frame mp4_length(const ffmpeg::Demuxer& input, const AVStream& stream, int rate, Frame priming) {
  const Frame edited = duration_in_frames(stream, rate);
  const ffmpeg::Demuxer unedited(input.file().path(), true);
  if (stream.index >= std::ssize(unedited.streams())) return edited;
  const Frame media = duration_in_frames(*unedited.streams()[stream.index], rate) - priming;
  return media - edited < rate / 500 ? media : edited;
}

/// FFmpeg sizes a cut-off WAV by what is there, so the header is read here.
bool wav_is_cut_off(const File& file) {
  const std::string header = read_range(file, 0, 28);
  if (header.size() < 28) return false;
  constexpr std::uint64_t kUnknownFrom = 0x7fff0000;  // what programs write when they cannot seek back
  const bool rf64 = header.starts_with("RF64");
  const std::uint64_t stated = rf64 ? AV_RL64(header.data() + 20) : AV_RL32(header.data() + 4);
  // Some writers count the first eight bytes by mistake, so those are forgiven.
  return (rf64 || (header.starts_with("RIFF") && stated < kUnknownFrom)) &&
         stated > static_cast<std::uint64_t>(file.size());
}

/// Ogg states no length, but flags its last page.
bool ogg_is_cut_off(const File& file) {
  constexpr std::int64_t kLongestPage = 65307;
  constexpr std::size_t kHeaderBytes = 27;
  const std::string tail =
      read_range(file, std::max<std::int64_t>(file.size() - kLongestPage, 0), kLongestPage);
  const std::size_t page = tail.rfind(std::string_view("OggS\0", 5));
  if (page == std::string::npos || page + kHeaderBytes > tail.size()) return true;
  const auto segments = static_cast<unsigned char>(tail[page + kHeaderBytes - 1]);
  std::size_t end = page + kHeaderBytes + segments;
  for (const char length : tail.substr(page + kHeaderBytes, segments))
    end += static_cast<unsigned char>(length);
  return (tail[page + 5] & 4) == 0 || end > tail.size();
}

}  // namespace

std::optional<double> stated_seconds(const ffmpeg::Demuxer& input, const AVStream& stream) {
  const AVFormatContext& format = input.format();
  if (format.duration_estimation_method != AVFMT_DURATION_FROM_STREAM) return std::nullopt;
  if (stream.duration > 0) return static_cast<double>(stream.duration) * av_q2d(stream.time_base);
  std::int64_t end = 0;  // Matroska tags each stream with the time at which it ends
  if (av_parse_time(&end, ffmpeg::metadata(stream.metadata, "DURATION").c_str(), 1) < 0) return std::nullopt;
  const double start = static_cast<double>(std::max<std::int64_t>(stream.start_time, 0));
  return static_cast<double>(end) / AV_TIME_BASE - start * av_q2d(stream.time_base);
}

Frame ogg_vorbis_length(const ffmpeg::Demuxer& input, const AVStream& stream) {
  const bool vorbis = stream.codecpar->codec_id == AV_CODEC_ID_VORBIS && input.container() == "ogg";
  return vorbis ? duration_in_frames(stream, stream.codecpar->sample_rate) : 0;
}

Padding padding_of(const ffmpeg::Demuxer& input, const AVStream& stream, const AudioShape& decoded,
                   Frame priming) {
  const std::string container = input.container();
  if (priming == 0 && (container == "mp3" || container == "aac" || container == "caf")) {
    return unread_padding(input, decoded.frames);
  }
  const auto is_plausible = [&](Frame length) {
    return length > 0 && length <= decoded.frames && decoded.frames - length <= kMaxPadding;
  };
  Frame length = ogg_vorbis_length(input, stream);
  if (stream.codecpar->codec_id == AV_CODEC_ID_AAC && container == "mov") {
    length = itunes_gapless(input).length;
    if (!is_plausible(length)) length = mp4_length(input, stream, decoded.rate, priming);
  }
  return {.trailing = is_plausible(length) ? decoded.frames - length : 0};
}

bool is_cut_off(const ffmpeg::Demuxer& input, const AVStream& stream, const AudioShape& decoded) {
  const std::string container = input.container();
  if (container == "wav") return wav_is_cut_off(input.file());
  if (container == "ogg") return ogg_is_cut_off(input.file());
  // Elsewhere a stated length may count the encoder's delay and padding, or be that of the picture.
  const bool exact = container == "flac" || container == "aiff" || container == "wv";
  const double slack = exact ? 0.5 / decoded.rate : 0.1 + 4096.0 / decoded.rate;
  return decoded.seconds() + slack < stated_seconds(input, stream).value_or(0);
}

}  // namespace unbraid
