#include "dsp/io/picture_copier.h"

#include <algorithm>
#include <cstring>

namespace unbraid {
namespace {

constexpr AVRational kMicroseconds{1, AV_TIME_BASE};

bool is_worth_copying(const AVStream* stream, const AVOutputFormat& container) {
  const AVCodecParameters& codec = *stream->codecpar;
  if (codec.codec_type == AVMEDIA_TYPE_ATTACHMENT) return std::string_view(container.name) == "matroska";
  if (codec.codec_type == AVMEDIA_TYPE_SUBTITLE) {
    return avformat_query_codec(&container, codec.codec_id, FF_COMPLIANCE_NORMAL) != 0 ||
           codec.codec_id == AV_CODEC_ID_MOV_TEXT;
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
  to->sample_aspect_ratio = from.sample_aspect_ratio;
  to->disposition = from.disposition;
  av_dict_copy(&to->metadata, from.metadata, 0);
#if LIBAVFORMAT_VERSION_INT < AV_VERSION_INT(60, 15, 100)  // later, rotation and HDR go with the parameters
  for (const AVPacketSideData& side : std::span(from.side_data, from.nb_side_data)) {
    std::uint8_t* const copy = av_stream_new_side_data(to, side.type, side.size);
    if (copy != nullptr) std::memcpy(copy, side.data, side.size);
  }
#endif
  return to->index;
}

void copy_chapters(const AVFormatContext& input, AVFormatContext& output) {
  for (const AVChapter* chapter : std::span(input.chapters, input.nb_chapters)) {
    auto* const copy = static_cast<AVChapter*>(av_memdup(chapter, sizeof(AVChapter)));
    if (copy == nullptr) throw std::bad_alloc();
    copy->metadata = nullptr;
    av_dict_copy(&copy->metadata, chapter->metadata, 0);
    av_dynarray_add(static_cast<void*>(&output.chapters), reinterpret_cast<int*>(&output.nb_chapters), copy);
  }
}

}  // namespace

PictureCopier::PictureCopier(const std::filesystem::path& video, AVFormatContext& output) : input_(video) {
  input_.format().flags |= AVFMT_FLAG_GENPTS;
  input_.find_stream_info();
  // A negative start is an encoder's delay, which decoding drops.
  origin_ = std::max<std::int64_t>(input_.format().start_time, 0);
  const AVStream& audio = input_.audio_stream();
  if (audio.start_time > 0) {
    audio_start_ =
        std::max<std::int64_t>(av_rescale_q(audio.start_time, audio.time_base, kMicroseconds) - origin_, 0);
  }
  for (AVStream* stream : input_.streams()) {
    const bool copied = is_worth_copying(stream, *output.oformat);
    output_streams_.push_back(copied ? add_copy_of(*stream, output) : -1);
    if (!copied) stream->discard = AVDISCARD_ALL;
  }
  copy_chapters(input_.format(), output);
}

void PictureCopier::copy_until(std::optional<std::int64_t> time,
                               FunctionRef<void(AVPacket&, AVRational)> write) {
  while ((!time || reached_ < *time) && input_.read(*packet_)) {
    const int index = packet_->stream_index;
    if (index >= std::ssize(output_streams_) || output_streams_[index] < 0) continue;
    const AVRational time_base = input_.streams()[index]->time_base;
    if (packet_->pts == AV_NOPTS_VALUE) packet_->pts = packet_->dts;
    for (std::int64_t* stamp : {&packet_->pts, &packet_->dts}) {
      if (*stamp != AV_NOPTS_VALUE) *stamp -= av_rescale_q(origin_, kMicroseconds, time_base);
    }
    if (packet_->dts != AV_NOPTS_VALUE) reached_ = av_rescale_q(packet_->dts, time_base, kMicroseconds);
    packet_->stream_index = output_streams_[index];
    write(*packet_, time_base);
  }
}

}  // namespace unbraid
