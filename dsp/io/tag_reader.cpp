#include <aifffile.h>
#include <apefile.h>
#include <asffile.h>
#include <flacfile.h>
#include <id3v2framefactory.h>
#include <mp4file.h>
#include <mpegfile.h>
#include <opusfile.h>
#include <tpropertymap.h>
#include <vorbisfile.h>
#include <wavfile.h>
#include <wavpackfile.h>

#include <algorithm>
#include <array>

#include "dsp/base/error.h"
#include "dsp/io/ffmpeg.h"
#include "dsp/io/taglib_stream.h"
#include "dsp/io/tags.h"

namespace unbraid {
namespace {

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
constexpr std::array<std::string_view, 25> kAboutTheEncoding{"ACOUSTID",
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
                                                             "VENDOR_ID",
                                                             "WAVEFORMATEXTENSIBLE"};

void add_field(Tags& tags, const TagLib::String& key, const TagLib::StringList& values) {
  const std::string name = key.upper().to8Bit(true);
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

template <class TaggedFile, class... Arguments>
void add_properties(Tags& tags, Arguments... arguments) {
  const TaggedFile file(arguments..., false);
  if (!file.isValid()) return;
  for (const auto& [key, values] : file.properties()) add_field(tags, key, values);
  if constexpr (std::is_same_v<TaggedFile, TagLib::MP4::File>) {
    // TagLib lists only the free-form items that it knows, and the key is not among them.
    const TagLib::String prefix = "----:com.apple.iTunes:";
    const TagLib::StringList unknown = file.properties().unsupportedData();
    for (const TagLib::String& key : unknown) {
      if (key.startsWith(prefix))
        add_field(tags, key.substr(prefix.size()), file.tag()->item(key).toStringList());
    }
  }
}

/// The content picks the reader, since the extension may be wrong.
void add_taglib_fields(Tags& tags, const ffmpeg::Demuxer& input) {
  File file = File::open_to_read(input.file().path());
  TagLibStream stream(file);
  auto* const frames = TagLib::ID3v2::FrameFactory::instance();
  const std::string container = input.container();
  if (container == "mp3" || container == "aac") add_properties<TagLib::MPEG::File>(tags, &stream, frames);
  if (container == "flac") add_properties<TagLib::FLAC::File>(tags, &stream, frames);
  if (container == "mov") add_properties<TagLib::MP4::File>(tags, &stream);
  if (container == "wav") add_properties<TagLib::RIFF::WAV::File>(tags, &stream);
  if (container == "aiff") add_properties<TagLib::RIFF::AIFF::File>(tags, &stream);
  if (container == "wv") add_properties<TagLib::WavPack::File>(tags, &stream);
  if (container == "ape") add_properties<TagLib::APE::File>(tags, &stream);
  if (container == "asf") {
    add_properties<TagLib::ASF::File>(tags, &stream);
    const std::string key = ffmpeg::metadata(input.format().metadata, "WM/InitialKey");
    add_field(tags, "INITIALKEY", TagLib::String(key, TagLib::String::UTF8));
  }
  if (container == "ogg") {
    const AVCodecID codec = input.audio_stream().codecpar->codec_id;
    if (codec == AV_CODEC_ID_VORBIS) add_properties<TagLib::Vorbis::File>(tags, &stream);
    if (codec == AV_CODEC_ID_OPUS) add_properties<TagLib::Ogg::Opus::File>(tags, &stream);
  }
}

/// For what TagLib cannot read: RF64, Matroska, AVI and the like.
void add_ffmpeg_fields(Tags& tags, const AVDictionary* entries) {
  const AVDictionaryEntry* entry = nullptr;
  while ((entry = av_dict_get(entries, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr) {
    add_field(tags, TagLib::String(entry->key, TagLib::String::UTF8),
              TagLib::String(entry->value, TagLib::String::UTF8));
  }
}

/// FFmpeg presents the pictures of every format alike. The front cover wins.
std::optional<Cover> cover_of(const ffmpeg::Demuxer& input) {
  constexpr int kLargestCover = 15 << 20;  // a FLAC block holds under 16 MiB
  std::optional<Cover> cover;
  for (const AVStream* stream : input.streams()) {
    const AVPacket& picture = stream->attached_pic;
    const AVCodecDescriptor* const codec = avcodec_descriptor_get(stream->codecpar->codec_id);
    if (picture.size <= 0 || picture.size > kLargestCover) continue;
    if (codec == nullptr || codec->mime_types == nullptr) continue;
    if (!cover || ffmpeg::metadata(stream->metadata, "comment") == "Cover (front)") {
      cover = Cover{codec->mime_types[0], std::string(picture.data, picture.data + picture.size)};
    }
  }
  return cover;
}

}  // namespace

std::string Tags::text(const std::string& name) const {
  const auto field = fields.find(name);
  return field == fields.end() || field->second.empty() ? "" : field->second.front();
}

Tags read_tags(const std::filesystem::path& file) {
  try {
    const ffmpeg::Demuxer input(file);
    Tags tags{.cover = cover_of(input)};
    const std::lock_guard lock(taglib_mutex());
    add_taglib_fields(tags, input);
    if (tags.fields.empty()) add_ffmpeg_fields(tags, input.format().metadata);
    if (tags.fields.empty() && input.container() == "ogg")
      add_ffmpeg_fields(tags, input.audio_stream().metadata);
    resolve_aliases(tags);
    return tags;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace unbraid
