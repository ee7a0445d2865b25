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
  Owned<AVIOContext> io_;
  Owned<AVFormatContext> format_;
};

bool is_audio(const AVStream* stream);
bool is_cover(const AVStream* stream);
bool is_video(const AVStream* stream);

}  // namespace unbraid::ffmpeg
