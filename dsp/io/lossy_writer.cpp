#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/ni_stems.h"
#include "dsp/io/picture_copier.h"
#include "dsp/io/retiming.h"
#include "dsp/io/stream_encoder.h"
#include "dsp/io/writers.h"

namespace unbraid {
namespace {

struct Container {
  std::string muxer;
  std::optional<TagLayout> tags;  // none: TagLib does not know it, so the muxer writes the tags
};

Container container_of(const WriterSetup& setup) {
  if (setup.picture) {
    const VideoContainer& video = setup.picture->container;
    return {video.muxer,
            video.muxer == "mp4" || video.muxer == "mov" ? std::optional(TagLayout::mp4) : std::nullopt};
  }
  switch (setup.encoding.format) {
    case AudioFormat::mp3:
      return {"mp3", TagLayout::mp3};
    case AudioFormat::ogg:
      return {"ogg", TagLayout::vorbis};
    case AudioFormat::opus:
      return {"opus", TagLayout::opus};
    default:
      return {"ipod", TagLayout::mp4};
  }
}

class LossyWriter final : public AudioWriter {
 public:
  LossyWriter(File& file, WriterSetup setup)
      : file_(file),
        setup_(std::move(setup)),
        container_(container_of(setup_)),
        cursor_(file),
        io_(ffmpeg::open_io(cursor_, ffmpeg::Access::write)),
        stream_channels_(std::min(setup_.shape.channels, 2)) {
    AVFormatContext* output = nullptr;
    check(avformat_alloc_output_context2(&output, nullptr, container_.muxer.c_str(), nullptr));
    output_.reset(output);
    output->pb = io_.get();
    output->flags |= AVFMT_FLAG_BITEXACT;  // no version strings, dates or random serial numbers
    if (setup_.picture) picture_.emplace(*setup_.picture, *output);
    if (container_.muxer == "ipod") add_chapters();
    first_stream_ = static_cast<int>(output->nb_streams);
    for (int first = 0; first < setup_.shape.channels; first += stream_channels_) add_stream();
    write_header();
  }

  void write(ConstAudioView audio) override {
    encode([&](StreamEncoder& encoder, int index) {
      encoder.encode(audio.channel_range(index * stream_channels_, stream_channels_));
    });
  }

  void finish() override {
    encode([](StreamEncoder& encoder, int) { encoder.flush(); });
    copy_picture(std::nullopt);
    check(av_write_trailer(output_.get()));
    if (container_.tags) write_tags(file_, *container_.tags, setup_.tags, setup_.shape);
    if (setup_.encoding.format == AudioFormat::stem) add_stem_box(file_, setup_.stem_titles);
  }

 private:
  void add_stream() {
    const StreamEncoder& encoder = encoders_.emplace_back(
        setup_.encoding, setup_.shape.rate, stream_channels_, *output_->oformat, setup_.dither_seed);
    AVStream* const stream = avformat_new_stream(output_.get(), nullptr);
    if (stream == nullptr) throw std::bad_alloc();
    check(avcodec_parameters_from_context(stream->codecpar, &encoder.codec()));
    stream->time_base = encoder.codec().time_base;
    // In MP4 this enables the track. The stems stay disabled, so that an ordinary player plays the mix.
    stream->disposition = encoders_.size() == 1 ? AV_DISPOSITION_DEFAULT : 0;
  }

  void add_chapters() {
    std::vector<Mark> chapters = as_chapters(setup_.tags.marks, setup_.shape.seconds());
    // In MP4 they are a track, which starts with the song.
    if (!chapters.empty() && chapters.front().start > 0) {
      chapters.insert(chapters.begin(), Mark{0, chapters.front().start, ""});
    }
    for (const Mark& mark : chapters) {
      AVChapter& chapter = ffmpeg::add_chapter(*output_, std::llround(mark.start * AV_TIME_BASE),
                                               std::llround(*mark.end * AV_TIME_BASE));
      av_dict_set(&chapter.metadata, "title", mark.label.c_str(), 0);
    }
  }

  void write_header() {
    if (!container_.tags) {
      for (const auto& [name, values] : setup_.tags.fields) {
        av_dict_set(&output_->metadata, name.c_str(), join(values, "; ").c_str(), 0);
      }
    }
    AVDictionary* options = nullptr;
    av_dict_set(&options, "id3v2_version", "0", 0);
    // An MP4 edit list that counts in samples can mark the end exactly.
    av_dict_set_int(&options, "movie_timescale", setup_.shape.rate, 0);
    // FFmpeg misreads the length of Ogg Vorbis that fits one page.
    av_dict_set_int(&options, "page_duration",
                    std::clamp(std::llround(setup_.shape.seconds() * 250'000), 1LL, 1'000'000LL), 0);
    const int status = avformat_write_header(output_.get(), &options);
    av_dict_free(&options);
    check(status);
  }

  /// The streams keep in step, so each gives as many packets as the first.
  void encode(FunctionRef<void(StreamEncoder&, int index)> step) {
    setup_.workers.for_each(std::ssize(encoders_),
                            [&](Index index, int) { step(encoders_[index], static_cast<int>(index)); });
    const AVRational time_base{1, setup_.shape.rate};
    const Frame offset = audio_offset();
    for (std::size_t number = 0; number < encoders_.front().packets().size(); ++number) {
      for (int index = 0; index < std::ssize(encoders_); ++index) {
        AVPacket& packet = *encoders_[index].packets().at(number);
        packet.stream_index = first_stream_ + index;
        packet.pts += offset;
        packet.dts += offset;
        copy_picture(av_rescale_q(packet.dts, time_base, {1, AV_TIME_BASE}));
        mux(packet, time_base);
      }
    }
    for (StreamEncoder& encoder : encoders_) encoder.packets().clear();
  }

  /// Where the audio starts among the picture's timestamps.
  Frame audio_offset() const {
    if (!picture_) return 0;
    // Before FFmpeg 6, the Matroska muxer made room for Opus's delay by making the picture late.
    const bool adds_delay = LIBAVFORMAT_VERSION_MAJOR < 60 && setup_.encoding.format == AudioFormat::opus;
    return adds_delay ? encoders_.front().codec().initial_padding : 0;
  }

  void copy_picture(std::optional<std::int64_t> until) {
    if (picture_)
      picture_->copy_until(until, [this](AVPacket& packet, AVRational base) { mux(packet, base); });
  }

  void mux(AVPacket& packet, AVRational time_base) {
    throw_if_stopped(setup_.workers.stop);
    av_packet_rescale_ts(&packet, time_base, output_->streams[packet.stream_index]->time_base);
    check(av_interleaved_write_frame(output_.get(), &packet));
  }

  void check(int status) const {
    cursor_.check();
    if (status < 0) throw file_error(file_.path(), "cannot write: " + ffmpeg::reason(status));
  }

  File& file_;
  WriterSetup setup_;
  Container container_;
  FileCursor cursor_;
  ffmpeg::Owned<AVIOContext> io_;
  ffmpeg::Owned<AVFormatContext> output_;
  std::optional<PictureCopier> picture_;
  int stream_channels_;
  int first_stream_ = 0;  // the audio follows the picture's streams
  std::vector<StreamEncoder> encoders_;
};

}  // namespace

std::unique_ptr<AudioWriter> open_lossy_writer(File& file, WriterSetup setup) {
  return std::make_unique<LossyWriter>(file, std::move(setup));
}

}  // namespace unbraid
