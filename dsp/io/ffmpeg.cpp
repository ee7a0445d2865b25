#include "dsp/io/ffmpeg.h"

extern "C" {
#include <libavutil/avstring.h>
}

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <tuple>
#include <vector>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/chunks.h"

namespace unbraid::ffmpeg {
namespace {

// Playlists, image sequences and scripts are left out: they lead to other files and to the network.
constexpr const char* kDemuxers =
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dsf,dts,eac3,flac,flv,iff,loas,matroska,mov,mp3,mpc,mpc8,mpeg,"
    "mpegts,mxf,ogg,rm,shn,tak,truehd,tta,w64,wav,wv";

constexpr const char* kNotAudio = "is not audio in a known format, or its header is damaged";

/// By content. The extension counts only for bare MP3 and AAC, since a short one can pass for something else.
const AVInputFormat* demuxer_for(AVIOContext& io, const std::filesystem::path& path) {
  const AVInputFormat* demuxer = nullptr;
  av_probe_input_buffer2(&io, &demuxer, "", nullptr, 0, 0);
  if (demuxer != nullptr && av_match_list(demuxer->name, kDemuxers, ',') > 0) return demuxer;
  const std::string extension = lower_case(path.extension().string());
  return extension == ".mp3" || extension == ".aac" ? av_find_input_format(extension.c_str() + 1) : nullptr;
}

std::string first_name_of(const AVInputFormat& demuxer) {
  const std::string_view names = demuxer.name;
  return std::string(names.substr(0, names.find(',')));
}

int read_bytes(void* opaque, std::uint8_t* bytes, int count) {
  auto& cursor = *static_cast<FileCursor*>(opaque);
  const auto read = static_cast<int>(cursor.read(bytes, count));
  if (read > 0) return read;
  return cursor.failed() ? AVERROR(EIO) : AVERROR_EOF;
}

// FFmpeg 7 made the bytes const, so the type is deduced from the callback's.
template <class Byte>
int write_bytes(void* opaque, Byte* bytes, int count) {
  return static_cast<FileCursor*>(opaque)->write(bytes, count) == count ? count : AVERROR(EIO);
}

std::int64_t seek_bytes(void* opaque, std::int64_t offset, int whence) {
  auto& cursor = *static_cast<FileCursor*>(opaque);
  return (whence & AVSEEK_SIZE) != 0 ? cursor.size() : cursor.seek(offset, whence & ~AVSEEK_FORCE);
}

int refuse_to_open(AVFormatContext*, AVIOContext**, const char*, int, AVDictionary**) {
  return AVERROR(EPERM);
}

}  // namespace

void Free::operator()(AVFormatContext* format) const {
  if (format->iformat != nullptr) {
    avformat_close_input(&format);
  } else {
    avformat_free_context(format);
  }
}

void Free::operator()(AVIOContext* io) const {
  av_freep(static_cast<void*>(&io->buffer));
  avio_context_free(&io);
}

std::string reason(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return lower_case(text.data());
}

Owned<AVIOContext> open_io(FileCursor& cursor, Access access) {
  static std::once_flag silenced;
  std::call_once(silenced, av_log_set_level, AV_LOG_QUIET);
  constexpr int kBufferBytes = 1 << 16;
  const bool writes = access == Access::write;
  auto* const buffer = static_cast<std::uint8_t*>(av_malloc(kBufferBytes));
  if (buffer == nullptr) throw std::bad_alloc();
  return own(avio_alloc_context(buffer, kBufferBytes, writes ? 1 : 0, &cursor, writes ? nullptr : read_bytes,
                                write_bytes, seek_bytes));
}

std::string metadata(const AVDictionary* entries, const char* key) {
  const AVDictionaryEntry* const entry = av_dict_get(entries, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

std::optional<std::int64_t> microseconds(std::int64_t stamp, const AVStream& stream) {
  constexpr double kFurthestSeconds = 1e10;  // some recorders count from 1970
  if (stamp == AV_NOPTS_VALUE) return std::nullopt;
  if (!(std::abs(static_cast<double>(stamp) * av_q2d(stream.time_base)) < kFurthestSeconds))
    return std::nullopt;
  return av_rescale_q(stamp, stream.time_base, kMicroseconds);
}

std::optional<std::int64_t> time_of(const AVPacket& packet, const AVStream& stream) {
  return microseconds(packet.dts != AV_NOPTS_VALUE ? packet.dts : packet.pts, stream);
}

void shift(AVPacket& packet, const AVStream& stream, std::int64_t offset) {
  const std::int64_t ticks = av_rescale_q(offset, kMicroseconds, stream.time_base);
  for (std::int64_t* stamp : {&packet.pts, &packet.dts}) {
    if (*stamp != AV_NOPTS_VALUE) *stamp = av_sat_add64(*stamp, ticks);
  }
}

AVChapter& add_chapter(AVFormatContext& output, std::int64_t start, std::int64_t end) {
  const AVChapter values{
      .id = output.nb_chapters + 1, .time_base = kMicroseconds, .start = start, .end = end};
  auto* const chapter = static_cast<AVChapter*>(av_memdup(&values, sizeof values));
  if (chapter == nullptr) throw std::bad_alloc();
  av_dynarray_add(static_cast<void*>(&output.chapters), reinterpret_cast<int*>(&output.nb_chapters), chapter);
  return *chapter;
}

Demuxer::Demuxer(const std::filesystem::path& path, bool ignore_edits)
    : file_(File::open_to_read(path)), io_(open_io(cursor_, Access::read)) {
  if (cursor_.size() == 0) throw file_error(path, "the file is empty");
  const AVInputFormat* const demuxer = demuxer_for(*io_, path);
  cursor_.check();
  if (demuxer == nullptr) throw file_error(path, kNotAudio);
  repair_ = header_repair_for(file_, first_name_of(*demuxer));
  if (!repair_.patches.empty()) {
    // Afresh, since the probe has left the file's own bytes in the buffer.
    cursor_.set_patches(repair_.patches);
    cursor_.seek(0, SEEK_SET);
    io_ = open_io(cursor_, Access::read);
  }
  AVFormatContext* format = own(avformat_alloc_context()).release();
  format->pb = io_.get();
  format->io_open = refuse_to_open;
  AVDictionary* options = nullptr;
  av_dict_set(&options, "protocol_whitelist", "none", 0);
  if (ignore_edits) av_dict_set(&options, "ignore_editlist", "1", 0);
  const int status = avformat_open_input(&format, "", demuxer, &options);
  av_dict_free(&options);
  format_.reset(format);
  cursor_.check();
  if (status >= 0) return;
  if (first_name_of(*demuxer) == "mov" && !find_box(file_, "moov", 0, file_.size())) {
    throw file_error(path,
                     "is an MP4 file that lacks its index, as an unfinished recording or download does");
  }
  throw file_error(path, kNotAudio);
}

std::string Demuxer::container() const {
  return first_name_of(*format_->iformat);
}

void Demuxer::find_stream_info() {
  // A failure may concern another stream. One that concerns ours shows as a missing rate.
  avformat_find_stream_info(format_.get(), nullptr);
  cursor_.check();
}

AVStream& Demuxer::audio_stream(std::optional<int> wanted) const {
  std::vector<AVStream*> audio;
  std::ranges::copy_if(streams(), std::back_inserter(audio), is_audio);
  if (audio.empty()) throw file_error(file_.path(), "has no audio");
  if (!wanted) {
    return **std::ranges::max_element(audio, {}, [](const AVStream* stream) {
      // A broadcast can list a track that it does not send, which then has no rate.
      return std::tuple(avcodec_find_decoder(stream->codecpar->codec_id) != nullptr,
                        stream->codecpar->sample_rate > 0,
                        (stream->disposition & AV_DISPOSITION_DEFAULT) != 0);
    });
  }
  if (*wanted < 0 || *wanted >= std::ssize(audio)) {
    throw file_error(file_.path(),
                     concat("has ", audio.size(), audio.size() == 1 ? " audio track" : " audio tracks",
                            ", so there is no track ", *wanted + 1));
  }
  return *audio[*wanted];
}

bool Demuxer::read(AVPacket& packet) {
  av_packet_unref(&packet);
  const int status = av_read_frame(format_.get(), &packet);
  cursor_.check();
  return status >= 0;
}

double Demuxer::fraction_read() const {
  return std::min(1.0, static_cast<double>(cursor_.position()) / static_cast<double>(cursor_.size()));
}

bool is_audio(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

bool is_cover(const AVStream* stream) {
  return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
}

bool is_video(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !is_cover(stream);
}

}  // namespace unbraid::ffmpeg
