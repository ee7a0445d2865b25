#include <aifffile.h>
#include <apefile.h>
#include <asffile.h>
#include <flacfile.h>
#include <mp4file.h>
#include <mpegfile.h>
#include <opusfile.h>
#include <vorbisfile.h>
#include <wavfile.h>
#include <wavpackfile.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "dsp/base/error.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/io/ffmpeg.h"
#include "dsp/io/id3.h"
#include "dsp/io/recorder_chunks.h"
#include "dsp/io/serato.h"
#include "dsp/io/taglib_stream.h"
#include "dsp/io/tags.h"

namespace unbraid {
namespace {

constexpr double kLatestMarkSeconds = 99 * 3600;

/// Names that programs use for fields that TagLib has its own name for.
constexpr std::array<std::pair<std::string_view, std::string_view>, 16> kAliases{{
    {"ALBUM ARTIST", "ALBUMARTIST"},
    {"ALBUM_ARTIST", "ALBUMARTIST"},
    {"DESCRIPTION", "COMMENT"},
    {"DISC", "DISCNUMBER"},
    {"INITIAL KEY", "INITIALKEY"},
    {"INITIAL_KEY", "INITIALKEY"},
    {"KEY", "INITIALKEY"},
    {"LYRICS-ENG", "LYRICS"},
    {"TBPM", "BPM"},
    {"TEMPO", "BPM"},
    {"TKEY", "INITIALKEY"},
    {"TRACK", "TRACKNUMBER"},
    {"UNSYNCEDLYRICS", "LYRICS"},
    {"USLT", "LYRICS"},
    {"WM/INITIALKEY", "INITIALKEY"},
    {"YEAR", "DATE"},
}};

/// The starts of the names of fields that hold for one encoding only, or that are not text.
constexpr std::array<std::string_view, 27> kAboutTheEncoding{"ACOUSTID",
                                                             "CODING_HISTORY",
                                                             "COMMENT:ITUN",
                                                             "COMPATIBLE_BRANDS",
                                                             "COVERART",
                                                             "CREATION_TIME",
                                                             "CUESHEET",
                                                             "DURATION",
                                                             "ENCODE",
                                                             "ENCODING",
                                                             "FILETYPE",
                                                             "HANDLER_NAME",
                                                             "ID3V2_PRIV",
                                                             "ITUNNORM",
                                                             "ITUNSMPB",
                                                             "LENGTH",
                                                             "MAJOR_BRAND",
                                                             "METADATA_BLOCK_PICTURE",
                                                             "MINOR_VERSION",
                                                             "MP3GAIN",
                                                             "R128_",
                                                             "REPLAYGAIN",
                                                             "SERATO",
                                                             "TRAKTOR",
                                                             "UMID",
                                                             "VENDOR_ID",
                                                             "WAVEFORMATEXTENSIBLE"};

/// CHAPTER001 and CHAPTER001NAME, which FFmpeg reads as chapters.
bool is_chapter_field(std::string_view name) {
  constexpr std::string_view kStart = "CHAPTER";
  return name.starts_with(kStart) && name.find_first_of("0123456789") == kStart.size();
}

/// Under the names that FLAC, Ogg and MP4 have for them.
void add_dj_field(Tags& tags, const std::string& name, const std::string& text) {
  if (name == "SERATO_MARKERS2") tags.serato_cues = serato_cues_from_text(text);
  if (name == "SERATO_MARKERS_V2") {
    tags.serato_cues = serato_cues_from_object(serato_object_from_field(kSeratoCuesName, text));
  }
  if (name == "SERATO_BEATGRID") tags.serato_grid = serato_object_from_field(kSeratoGridName, text);
  if (name == "TRAKTOR4") tags.notices.emplace_back(kTraktorNotice);
}

void add_field(Tags& tags, const TagLib::String& key, const TagLib::StringList& values) {
  const std::string name = key.upper().to8Bit(true);
  if (values.isEmpty() || is_chapter_field(name)) return;
  add_dj_field(tags, name, values.front().to8Bit(true));
  if (std::ranges::any_of(kAboutTheEncoding, [&](auto start) { return name.starts_with(start); })) return;
  std::vector<std::string> texts;
  for (const TagLib::String& value : values) {
    if (!value.isEmpty()) texts.push_back(value.to8Bit(true));
  }
  if (!texts.empty()) tags.fields[name] = std::move(texts);
}

void resolve_aliases(Tags& tags) {
  const auto rename = [&](const std::string& from, const std::string& to) {
    if (!tags.fields.contains(from) || tags.fields.contains(to)) return;
    tags.fields[to] = tags.fields[from];
    tags.fields.erase(from);
  };
  for (const auto& [alias, name] : kAliases) rename(std::string(alias), std::string(name));
  // ID3 gives lyrics a description, which other formats have no place for.
  const auto lyrics = tags.fields.lower_bound("LYRICS:");
  if (lyrics != tags.fields.end() && lyrics->first.starts_with("LYRICS:")) {
    rename(std::string(lyrics->first), "LYRICS");
  }
}

/// ID3v2.3 can hold a date twice, once as its year alone.
void keep_fullest_dates(Tags& tags) {
  for (const char* name : {"DATE", "ORIGINALDATE"}) {
    if (!tags.fields.contains(name)) continue;
    tags.set(name,
             std::ranges::max(tags.fields[name], {}, [](const std::string& date) { return date.size(); }));
  }
}

void add_properties(Tags& tags, const TagLib::PropertyMap& properties) {
  for (const auto& [key, values] : properties) add_field(tags, key, values);
}

template <class TaggedFile>
void add_file(Tags& tags, TaggedFile&& file) {
  if (!file.isValid()) return;
  add_properties(tags, file.properties());
  const TagLib::ID3v2::Tag* id3 = nullptr;
  if constexpr (requires { file.ID3v2Tag(); }) id3 = file.ID3v2Tag();
  if constexpr (std::is_same_v<TaggedFile, TagLib::RIFF::AIFF::File>) id3 = file.tag();
  if (id3 != nullptr) read_id3_objects(*id3, tags);
}

void add_mp4_file(Tags& tags, const TagLib::MP4::File& file) {
  if (!file.isValid()) return;
  add_properties(tags, file.properties());
  // TagLib 1 lists only the free-form items that it knows, and the key is not among them.
  const TagLib::String prefix = "----:com.apple.iTunes:";
  for (const auto& [key, item] : file.tag()->itemMap()) {
    const TagLib::StringList values = item.toStringList();
    if (key == prefix + "BPM") add_field(tags, "BPM", values);  // TagLib 2 prefers the whole number
    if (key == "----:com.serato.dj:markersv2") add_field(tags, "SERATO_MARKERS_V2", values);
    if (key == "----:com.serato.dj:beatgrid") add_field(tags, "SERATO_BEATGRID", values);
  }
  const TagLib::StringList unknown = file.properties().unsupportedData();
  for (const TagLib::String& key : unknown) {
    if (key.startsWith(prefix))
      add_field(tags, key.substr(prefix.size()), file.tag()->item(key).toStringList());
  }
}

/// The content picks the reader, since the extension may be wrong.
void add_taglib_fields(Tags& tags, const ffmpeg::Demuxer& input) {
  File file = File::open_to_read(input.file().path());
  TagLibStream stream(file);
  const std::string container = input.container();
  if (container == "mp3" || container == "aac") add_file(tags, *open_with_id3<TagLib::MPEG::File>(stream));
  if (container == "flac") add_file(tags, *open_with_id3<TagLib::FLAC::File>(stream));
  if (container == "mov") add_mp4_file(tags, TagLib::MP4::File(&stream, false));
  if (container == "wav") add_file(tags, TagLib::RIFF::WAV::File(&stream, false));
  if (container == "aiff") add_file(tags, TagLib::RIFF::AIFF::File(&stream, false));
  if (container == "wv") add_file(tags, TagLib::WavPack::File(&stream, false));
  if (container == "ape") add_file(tags, TagLib::APE::File(&stream, false));
  if (container == "asf") {
    add_file(tags, TagLib::ASF::File(&stream, false));
    add_field(tags, "INITIALKEY", taglib_string(ffmpeg::metadata(input.format().metadata, "WM/InitialKey")));
  }
  if (container == "ogg") {
    const AVCodecID codec = input.audio_stream().codecpar->codec_id;
    if (codec == AV_CODEC_ID_VORBIS) add_file(tags, TagLib::Vorbis::File(&stream, false));
    if (codec == AV_CODEC_ID_OPUS) add_file(tags, TagLib::Ogg::Opus::File(&stream, false));
  }
}

/// For what TagLib cannot read: RF64, Matroska, AVI and the like.
void add_ffmpeg_fields(Tags& tags, const AVDictionary* entries) {
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(entries, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    add_field(tags, taglib_string(entry->key), taglib_string(entry->value));
  }
}

/// FFmpeg presents the pictures of every format alike. The front cover wins.
void add_cover_of(Tags& tags, const ffmpeg::Demuxer& input) {
  const AVStream* chosen = nullptr;
  for (const AVStream* stream : input.streams()) {
    const AVCodecDescriptor* const codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    if (stream->attached_pic.size <= 0 || codec == nullptr || codec->mime_types == nullptr) continue;
    if (chosen == nullptr || ffmpeg::metadata(stream->metadata, "comment") == "Cover (front)")
      chosen = stream;
  }
  if (chosen == nullptr) return;
  const AVPacket& picture = chosen->attached_pic;
  if (picture.size > kMaxCoverBytes) {
    tags.notices.push_back(concat("the cover was dropped: it has ", size_text(picture.size),
                                  ", and the limit is ", kMaxCoverBytes >> 20, " MiB"));
    return;
  }
  tags.cover = Cover{avcodec_descriptor_get(chosen->codecpar->codec_id)->mime_types[0],
                     std::string(picture.data, picture.data + picture.size)};
}

/// Where the format gives a chapter no end, it lasts until the next.
std::vector<Mark> chapters_of(const ffmpeg::Demuxer& input) {
  std::vector<Mark> chapters;
  for (const AVChapter* chapter : std::span(input.format().chapters, input.format().nb_chapters)) {
    const double unit = av_q2d(chapter->time_base);
    const double start = static_cast<double>(chapter->start) * unit;
    if (std::isnan(start) || start < 0 || start > kLatestMarkSeconds) continue;
    if (!chapters.empty() && start > chapters.back().start && std::isinf(*chapters.back().end)) {
      chapters.back().end = start;
    }
    const double end = chapter->end > chapter->start ? static_cast<double>(chapter->end) * unit : INFINITY;
    chapters.push_back({start, end, ffmpeg::metadata(chapter->metadata, "title")});
  }
  return chapters;
}

/// Those that start together keep their order.
void sort_by_start(std::vector<Mark>& marks) {
  std::multimap<double, Mark> sorted;
  for (const Mark& mark : marks) sorted.emplace(mark.start, mark);
  std::ranges::transform(sorted, marks.begin(), [](const auto& entry) { return entry.second; });
}

void add_marks(Tags& tags, const ffmpeg::Demuxer& input) {
  const auto audio = std::ranges::find_if(input.streams(), ffmpeg::is_audio);
  if (audio != input.streams().end())
    tags.marks = read_marker_chunks(input.file(), (*audio)->codecpar->sample_rate);
  if (tags.marks.empty()) tags.marks = chapters_of(input);
  sort_by_start(tags.marks);
  sort_by_start(tags.timed_lyrics);
  if (tags.marks.size() <= kMaxMarks) return;
  tags.marks.resize(kMaxMarks);
  tags.notices.push_back(concat("only the first ", kMaxMarks, " markers and chapters were kept"));
}

}  // namespace

Tags read_tags(const std::filesystem::path& file) {
  try {
    const ffmpeg::Demuxer input(file);
    Tags tags;
    add_cover_of(tags, input);
    const std::lock_guard lock(taglib_mutex());
    add_taglib_fields(tags, input);
    if (tags.fields.empty()) add_ffmpeg_fields(tags, input.format().metadata);
    if (tags.fields.empty() && input.container() == "ogg")
      add_ffmpeg_fields(tags, input.audio_stream().metadata);
    resolve_aliases(tags);
    keep_fullest_dates(tags);
    add_marks(tags, input);
    read_broadcast_chunk(input.file(), tags);
    return tags;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace unbraid
