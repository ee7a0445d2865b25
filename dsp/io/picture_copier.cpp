#include "dsp/io/picture_copier.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

/// Rotation, HDR and the like.
std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)
  return {stream.side_data, static_cast<std::size_t>(stream.nb_side_data)};
#else
  return {stream.codecpar->coded_side_data, static_cast<std::size_t>(stream.codecpar->nb_coded_side_data)};
#endif
}

/// Players go by the container's, where it has one.
AVRational pixel_aspect_of(const AVStream& stream) {
  return stream.sample_aspect_ratio.num != 0 ? stream.sample_aspect_ratio
                                             : stream.codecpar->sample_aspect_ratio;
}

bool is_worth_copying(const AVStream* stream, const AVOutputFormat& container) {
  const AVCodecParameters& codec = *stream->codecpar;
  const std::string_view muxer = container.name;
  if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT) return muxer == "matroska";
  if (codec.codec_type == AVMEDIA_TYPE_SUBTITLE) {
    if (codec.codec_id == AV_CODEC_ID_MOV_TEXT) return muxer == "mp4" || muxer == "mov";
    return avformat_query_codec(&container, codec.codec_id, FF_COMPLIANCE_NORMAL) != 0;
  }
  return ffmpeg::is_video(stream);
}

int add_copy_of(const AVStream& from, AVFormatContext& output) {
  AVStream* const to = avformat_new_stream(&output, nullptr);
  if (to == nullptr || avcodec_parameters_copy(to->codecpar, from.codecpar) < 0) throw std::bad_alloc();
  // Apple's players need HEVC's tag as it was. A tag that this container does not know is left to the muxer.
  if (av_codec_get_id(output.oformat->codec_tag, from.codecpar->codec_tag) != from.codecpar->codec_id) {
    to->codecpar->codec_tag = 0;
  }
  to->time_base = from.time_base;
  to->avg_frame_rate = from.avg_frame_rate;
  to->sample_aspect_ratio = pixel_aspect_of(from);
  to->codecpar->sample_aspect_ratio = to->sample_aspect_ratio;  // the muxer insists that they agree
  to->disposition = from.disposition;
  av_dict_copy(&to->metadata, from.metadata, 0);
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)  // later, rotation and HDR go with the parameters
  for (const AVPacketSideData& side : side_data_of(from)) {
    std::uint8_t* const copy = av_stream_new_side_data(to, side.type, side.size);
    if (copy != nullptr) std::memcpy(copy, side.data, side.size);
  }
#endif
  return to->index;
}

void copy_chapters(const AVFormatContext& input, std::int64_t origin, AVFormatContext& output) {
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    const auto moved = [&](std::int64_t stamp) {
      return std::max(av_rescale_q(stamp, chapter->time_base, ffmpeg::kMicroseconds), origin) - origin;
    };
    AVChapter& copy =
        ffmpeg::add_chapter(output, moved(chapter->start), moved(std::max(chapter->end, chapter->start)));
    av_dict_copy(&copy.metadata, chapter->metadata, 0);
  }
}

std::span<const std::byte> raw_bytes(const std::uint8_t* bytes, std::size_t count) {
  return std::as_bytes(std::span(bytes, count));
}

}  // namespace

PictureCopier::PictureCopier(const PictureSource& source, AVFormatContext& output) : input_(source.file) {
  input_.format().flags |= AVFMT_FLAG_GENPTS;
  input_.find_stream_info();
  const AVStream& audio = input_.audio_stream(source.track);
  timeline_.emplace(input_, audio);
  origin_ = source.start_seconds ? std::llround(*source.start_seconds * AV_TIME_BASE) : timeline_->start();
  const bool broadcast = is_broadcast(input_);
  for (AVStream* stream : input_.streams()) {
    bool copied = is_worth_copying(stream, *output.oformat) && share_a_programme(input_, audio, *stream);
    if (copied && broadcast && ffmpeg::is_video(stream)) {
      copied = !follower_;
      if (copied) {
        follower_.emplace(input_, *stream);
        picture_ = stream->index;
      }
    }
    copies_.push_back({copied ? add_copy_of(*stream, output) : -1});
    if (!copied && !broadcast) stream->discard = AVDISCARD_ALL;
  }
  copy_chapters(input_.format(), origin_, output);
}

void PictureCopier::copy_until(std::optional<std::int64_t> time, Write write) {
  const auto of_the_picture = [&](AVPacket& packet) { hand_over(packet, picture_, write); };
  while (!time || reached_ < *time) {
    if (!timeline_->read(*packet_)) {
      if (follower_) follower_->finish(of_the_picture);
      return;
    }
    const int index = packet_->stream_index;
    if (follower_ && ffmpeg::is_video(input_.streams()[index])) {
      follower_->take(*packet_, of_the_picture);
    } else if (index < std::ssize(copies_) && copies_[index].index >= 0) {
      hand_over(*packet_, index, write);
    }
  }
}

void PictureCopier::hand_over(AVPacket& packet, int source, Write write) {
  const AVStream& stream = *input_.streams()[packet.stream_index];
  if (stream.codecpar->codec_id != input_.streams()[source]->codecpar->codec_id) {
    throw file_error(input_.file().path(),
                     "its picture changes its codec on the way, so it cannot be copied");
  }
  Copy& copy = copies_[source];
  ffmpeg::shift(packet, stream, -origin_);
  // A muxer refuses a packet that has no time, or is no later than the one before it.
  const bool is_out_of_order = copy.last_dts != AV_NOPTS_VALUE && packet.dts <= copy.last_dts;
  if (is_out_of_order && (packet.dts != AV_NOPTS_VALUE || packet.pts == AV_NOPTS_VALUE)) {
    packet.dts = ffmpeg::is_video(&stream) ? av_sat_add64(copy.last_dts, 1) : copy.last_dts;
  }
  packet.pts = std::max(packet.pts, packet.dts);
  if (packet.pts == AV_NOPTS_VALUE) return;
  if (packet.dts != AV_NOPTS_VALUE) {
    copy.last_dts = packet.dts;
    reached_ = av_rescale_q(packet.dts, stream.time_base, ffmpeg::kMicroseconds);
  }
  packet.stream_index = copy.index;
  write(packet, stream.time_base);
}

PictureHash picture_hash(const std::filesystem::path& video, const std::stop_token& stop) {
  constexpr std::size_t kDigits = 16;
  ffmpeg::Demuxer input(video);
  ContentHash showing;
  std::map<int, ContentHash> streams;  // apart, since a copy may interleave them otherwise
  const auto packet = ffmpeg::own(av_packet_alloc());
  while (input.read(*packet)) {
    throw_if_stopped(stop);
    const AVStream* const stream = input.streams()[packet->stream_index];
    if (!ffmpeg::is_video(stream) && stream->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE) continue;
    // Subtitles that a muxer has padded with empty ones would differ in a copy.
    (ffmpeg::is_video(stream) ? streams[stream->index] : showing).add(raw_bytes(packet->data, packet->size));
    showing.add(concat(packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts, ' '));
  }
  ContentHash packets;
  for (const auto& [index, hash] : streams) {
    const AVStream& stream = *input.streams()[index];
    packets.add(hash.hex());
    showing.add(concat(stream.sample_aspect_ratio.num, ':', stream.sample_aspect_ratio.den, ' ',
                       stream.time_base.den));
    for (const AVPacketSideData& side : side_data_of(stream)) {
      if (side.type == AV_PKT_DATA_DISPLAYMATRIX) showing.add(raw_bytes(side.data, side.size));
    }
  }
  for (const AVChapter* chapter : std::span(input.format().chapters, input.format().nb_chapters)) {
    showing.add(concat(chapter->start, ' ', ffmpeg::metadata(chapter->metadata, "title"), '\n'));
  }
  return {packets.hex().substr(0, kDigits), showing.hex().substr(0, kDigits)};
}

}  // namespace unbraid
