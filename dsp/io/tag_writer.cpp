#include <flacfile.h>
#include <infotag.h>
#include <mp4file.h>
#include <opusfile.h>
#include <vorbisfile.h>
#include <xiphcomment.h>

#include <mutex>

#include "dsp/base/error.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/io/chunks.h"
#include "dsp/io/id3.h"
#include "dsp/io/lrc.h"
#include "dsp/io/recorder_chunks.h"
#include "dsp/io/serato.h"
#include "dsp/io/taglib_stream.h"
#include "dsp/io/tags.h"

namespace unbraid {
namespace {

/// For the kinds of tag that hold only text: the fields, with timed lyrics and a rating among them.
TagLib::PropertyMap properties_of(const Tags& tags) {
  TagLib::PropertyMap properties;
  for (const auto& [name, values] : tags.fields) {
    for (const std::string& value : values) properties[taglib_string(name)].append(taglib_string(value));
  }
  if (!tags.timed_lyrics.empty()) {
    const char* const name = properties.contains("LYRICS") ? "SYNCEDLYRICS" : "LYRICS";
    properties.replace(name, taglib_string(lrc_text(tags.timed_lyrics)));
  }
  const auto rated =
      std::ranges::find_if(tags.ratings, [](const Rating& rating) { return rating.value > 0; });
  if (rated != tags.ratings.end() && !properties.contains("RATING")) {
    properties.replace("RATING", TagLib::String::number(percent_of(*rated)));
  }
  return properties;
}

/// CHAPTER000=00:01:02.500, and CHAPTER000NAME.
void add_xiph_chapters(TagLib::Ogg::XiphComment& comment, const std::vector<Mark>& marks) {
  for (std::size_t index = 0; index < marks.size(); ++index) {
    const std::string name = "CHAPTER" + concat(1000 + index).substr(1);
    const std::string clock = clock_text(marks[index].start, 3);
    constexpr std::string_view kZero = "00:00:00.000";
    comment.addField(name,
                     concat(kZero.substr(0, kZero.size() - std::min(clock.size(), kZero.size())), clock));
    comment.addField(name + "NAME", taglib_string(marks[index].label));
  }
}

/// `holder` takes the picture: the comment itself in Ogg, and the file in FLAC.
template <class Holder>
void fill_xiph(TagLib::Ogg::XiphComment& comment, Holder& holder, const Tags& tags) {
  comment.setProperties(properties_of(tags));
  add_xiph_chapters(comment, tags.marks);
  if (!tags.cover) return;
  auto picture = std::make_unique<TagLib::FLAC::Picture>();
  picture->setType(TagLib::FLAC::Picture::FrontCover);
  picture->setMimeType(tags.cover->mime_type);
  picture->setData(taglib_bytes(tags.cover->bytes));
  holder.addPicture(picture.release());
}

// Both are "" if there is none.
std::string serato_cues_field(const Tags& tags) {
  return tags.serato_cues.empty() ? "" : serato_field(kSeratoCuesName, serato_cues_object(tags.serato_cues));
}

std::string serato_grid_field(const Tags& tags) {
  return tags.serato_grid.empty() ? "" : serato_field(kSeratoGridName, tags.serato_grid);
}

void fill_mp4(TagLib::MP4::Tag& tag, const Tags& tags) {
  const auto set_text = [&](const TagLib::String& item, const std::string& text) {
    if (!text.empty()) tag.setItem(item, TagLib::StringList(taglib_string(text)));
  };
  const TagLib::String prefix = "----:com.apple.iTunes:";
  TagLib::PropertyMap properties = properties_of(tags);
  properties.erase("INITIALKEY");  // TagLib 2 would keep the capitals, and DJ software wants none
  const TagLib::PropertyMap left_over = tag.setProperties(properties);
  for (const auto& [name, values] : left_over) tag.setItem(prefix + name, values);
  set_text(prefix + "initialkey", tags.text("INITIALKEY"));
  // The standard item is an integer. DJ software keeps the fraction in one of its own.
  if (tags.text("BPM").find('.') != std::string::npos) set_text(prefix + "BPM", tags.text("BPM"));
  set_text("----:com.serato.dj:markersv2", serato_cues_field(tags));
  set_text("----:com.serato.dj:beatgrid", serato_grid_field(tags));
  if (!tags.cover) return;
  using Art = TagLib::MP4::CoverArt;
  const std::string& type = tags.cover->mime_type;
  const auto kind = type == "image/png" ? Art::PNG : type == "image/jpeg" ? Art::JPEG : Art::Unknown;
  TagLib::MP4::CoverArtList covers;
  tag.setItem("covr", covers.append(Art(kind, taglib_bytes(tags.cover->bytes))));
}

std::string info_chunk(const Tags& tags) {
  // FFmpeg reads only this chunk when there is one, and passes on TBPM and TKEY under those names.
  constexpr std::array<std::pair<const char*, const char*>, 10> kInfoFields{{{"INAM", "TITLE"},
                                                                             {"IART", "ARTIST"},
                                                                             {"IPRD", "ALBUM"},
                                                                             {"ICMT", "COMMENT"},
                                                                             {"IGNR", "GENRE"},
                                                                             {"ICRD", "DATE"},
                                                                             {"IPRT", "TRACKNUMBER"},
                                                                             {"TBPM", "BPM"},
                                                                             {"TKEY", "INITIALKEY"},
                                                                             {"ISFT", "ENCODEDBY"}}};
  TagLib::RIFF::Info::Tag info;
  for (const auto& [id, name] : kInfoFields) {
    if (tags.fields.contains(name)) info.setFieldText(id, taglib_string(join(tags.fields.at(name), "/")));
  }
  const std::string list = std_string(info.render());
  return list.empty() ? "" : framed_chunk("LIST", list, ByteOrder::little);
}

/// Both kinds of tag, since some programs read only one. RF64 has no INFO, which would hide its ID3 from
/// FFmpeg.
void tag_wav(File& file, const Tags& tags, const AudioShape& shape) {
  const bool is_rf64 = chunk_layout_of(file).value().is_rf64();
  append_chunks(file,
                concat(wav_marker_chunks(tags.marks, shape),
                       framed_chunk(is_rf64 ? "id3 " : "ID3 ", rendered_id3(tags, {}), ByteOrder::little),
                       is_rf64 ? "" : info_chunk(tags)));
}

bool tag_flac(TagLibStream& stream, const Tags& tags) {
  const auto file = open_with_id3<TagLib::FLAC::File>(stream);
  if (!file->isValid()) return false;
  TagLib::Ogg::XiphComment& comment = *file->xiphComment(true);
  fill_xiph(comment, *file, tags);
  comment.addField("SERATO_MARKERS_V2", serato_cues_field(tags));
  comment.addField("SERATO_BEATGRID", serato_grid_field(tags));
  return file->save();
}

template <class OggFile>
bool tag_ogg(TagLibStream& stream, const Tags& tags) {
  OggFile file(&stream, false);
  if (!file.isValid()) return false;
  fill_xiph(*file.tag(), *file.tag(), tags);
  file.tag()->addField("SERATO_MARKERS2", serato_cues_text(tags.serato_cues));
  return file.save();
}

bool tag_mp4(TagLibStream& stream, const Tags& tags) {
  TagLib::MP4::File file(&stream, false);
  if (!file.isValid()) return false;
  fill_mp4(*file.tag(), tags);
  return file.save();
}

}  // namespace

void write_tags(File& file, TagLayout layout, const Tags& tags, const AudioShape& shape) {
  if (tags == Tags{}) return;
  const std::lock_guard lock(taglib_mutex());
  TagLibStream stream(file);
  bool saved = true;
  switch (layout) {
    case TagLayout::wav:
      tag_wav(file, tags, shape);
      break;
    case TagLayout::aiff:
      append_chunks(file, aiff_marker_chunk(tags.marks, shape) +
                              framed_chunk("ID3 ", rendered_id3(tags, {}), ByteOrder::big));
      break;
    case TagLayout::mp3:
      stream.insert(taglib_bytes(rendered_id3(tags, as_chapters(tags.marks, shape.seconds()))), 0, 0);
      break;
    case TagLayout::flac:
      saved = tag_flac(stream, tags);
      break;
    case TagLayout::vorbis:
      saved = tag_ogg<TagLib::Vorbis::File>(stream, tags);
      break;
    case TagLayout::opus:
      saved = tag_ogg<TagLib::Ogg::Opus::File>(stream, tags);
      break;
    case TagLayout::mp4:
      saved = tag_mp4(stream, tags);
      break;
  }
  stream.check();
  if (!saved) throw file_error(file.path(), "cannot write the tags");
}

}  // namespace unbraid
