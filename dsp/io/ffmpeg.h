#pragma once

// What this folder's users of FFmpeg share. No header outside the folder includes it.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libswresample/swresample.h>
}

#include <memory>
#include <new>
#include <optional>
#include <string>

#include "dsp/io/file_cursor.h"
#include "dsp/io/header_repair.h"

namespace unbraid::ffmpeg {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwrContext* converter) const { swr_free(&converter); }
  void operator()(AVFormatContext* format) const;
  void operator()(AVIOContext* io) const;
};

template <class Object>
using Owned = std::unique_ptr<Object, Free>;

template <class Object>
Owned<Object> own(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return Owned<Object>(object);
}

/// FFmpeg's words for a negative status.
std::string reason(int status);

enum class Access { read, write };

/// Routes FFmpeg's input or output through `cursor`, so that it never sees a name to take for a URL.
Owned<AVIOContext> open_io(FileCursor& cursor, Access access);

/// The value of a metadata entry, or "".
std::string metadata(const AVDictionary* entries, const char* key);

constexpr AVRational kMicroseconds{1, AV_TIME_BASE};

/// One of a stream's stamps or durations. None if it is missing, or too large to be real.
std::optional<std::int64_t> microseconds(std::int64_t stamp, const AVStream& stream);
/// When a packet is decoded, in microseconds.
std::optional<std::int64_t> time_of(const AVPacket& packet, const AVStream& stream);
/// Makes a packet later by so many microseconds.
void shift(AVPacket& packet, const AVStream& stream, std::int64_t offset);

/// Adds a chapter to an output, and returns it. Times are in microseconds.
AVChapter& add_chapter(AVFormatContext& output, std::int64_t start, std::int64_t end);

/// An input file, split into packets.
class Demuxer {
 public:
  /// With `ignore_edits`, the durations in an MP4 file are those of the media before its edit list.
  explicit Demuxer(const std::filesystem::path& path, bool ignore_edits = false);

  AVFormatContext& format() const { return *format_; }
  const File& file() const { return file_; }
  std::span<AVStream*> streams() const { return {format_->streams, format_->nb_streams}; }
  /// As in SourceFormat.
  std::string container() const;
  const HeaderRepair& repair() const { return repair_; }
  /// Whether the file has another size than when it was opened.
  bool has_changed() const { return file_.size() != cursor_.size(); }

  /// Reads ahead for what the headers leave out.
  void find_stream_info();
  /// Audio stream number `wanted`, or the one that a player would pick. Throws if there is none.
  AVStream& audio_stream(std::optional<int> wanted = {}) const;

  /// False at the end of the file, or of what can be made out of it.
  bool read(AVPacket& packet);
  double fraction_read() const;

 private:
  File file_;
  FileCursor cursor_{file_};
  HeaderRepair repair_;
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> format_;
};

bool is_audio(const AVStream* stream);
bool is_cover(const AVStream* stream);
bool is_video(const AVStream* stream);

}  // namespace unbraid::ffmpeg
