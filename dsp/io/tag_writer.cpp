#include <aifffile.h>
#include <attachedpictureframe.h>
#include <flacfile.h>
#include <id3v2framefactory.h>
#include <id3v2tag.h>
#include <mp4file.h>
#include <opusfile.h>
#include <tpropertymap.h>
#include <vorbisfile.h>
#include <wavfile.h>
#include <xiphcomment.h>

#include <mutex>

#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/io/taglib_stream.h"
#include "dsp/io/tags.h"

namespace unbraid {
namespace {

TagLib::String utf8(const std::string& text) {
  return {text, TagLib::String::UTF8};
}

TagLib::ByteVector bytes_of(const Cover& cover) {
  return {cover.bytes.data(), static_cast<unsigned>(cover.bytes.size())};
}

TagLib::PropertyMap properties_of(const Tags& tags) {
  TagLib::PropertyMap properties;
  for (const auto& [name, values] : tags.fields) {
    for (const std::string& value : values) properties[utf8(name)].append(utf8(value));
  }
  return properties;
}

/// It is rendered as version 2.3, which DJ players and Windows read more reliably than 2.4.
void fill_id3(TagLib::ID3v2::Tag& tag, const Tags& tags) {
  TagLib::PropertyMap properties = properties_of(tags);
  for (const char* name : {"COMMENT", "LYRICS"}) {
    // Several values would go into a frame that players do not show.
    if (properties.contains(name))
      properties.replace(name, TagLib::StringList(properties[name].toString("\n")));
  }
  tag.setProperties(properties);
  if (!tags.cover) return;
  auto picture = std::make_unique<TagLib::ID3v2::AttachedPictureFrame>();
  picture->setType(TagLib::ID3v2::AttachedPictureFrame::FrontCover);
  picture->setMimeType(tags.cover->mime_type);
  picture->setPicture(bytes_of(*tags.cover));
  tag.addFrame(picture.release());
}

/// `holder` takes the picture: the comment itself in Ogg, and the file in FLAC.
template <class Holder>
void fill_xiph(TagLib::Ogg::XiphComment& comment, Holder& holder, const Tags& tags) {
  comment.setProperties(properties_of(tags));
  if (!tags.cover) return;
  auto picture = std::make_unique<TagLib::FLAC::Picture>();
  picture->setType(TagLib::FLAC::Picture::FrontCover);
  picture->setMimeType(tags.cover->mime_type);
  picture->setData(bytes_of(*tags.cover));
  holder.addPicture(picture.release());
}

void fill_mp4(TagLib::MP4::Tag& tag, const Tags& tags) {
  const TagLib::String prefix = "----:com.apple.iTunes:";
  const TagLib::PropertyMap left_over = tag.setProperties(properties_of(tags));
  for (const auto& [name, values] : left_over) {
    const TagLib::String spelled =
        name == "INITIALKEY" ? TagLib::String("initialkey") : name;  // as DJ software has it
    tag.setItem(prefix + spelled, values);
  }
  if (const std::string tempo = tags.text("BPM"); tempo.find('.') != std::string::npos) {
    // The standard item is an integer. DJ software keeps the fraction in one of its own.
    tag.setItem(prefix + "BPM", TagLib::StringList(utf8(tempo)));
  }
  if (!tags.cover) return;
  using Art = TagLib::MP4::CoverArt;
  const std::string& type = tags.cover->mime_type;
  const auto kind = type == "image/png" ? Art::PNG : type == "image/jpeg" ? Art::JPEG : Art::Unknown;
  TagLib::MP4::CoverArtList covers;
  tag.setItem("covr", covers.append(Art(kind, bytes_of(*tags.cover))));
}

TagLib::ByteVector rendered_id3(const Tags& tags) {
  TagLib::ID3v2::Tag tag;
  fill_id3(tag, tags);
  return tag.render(TagLib::ID3v2::v3);
}

/// TagLib does not know RF64, whose size is a 64-bit field in its first chunk.
void tag_rf64(TagLibStream& stream, const Tags& tags) {
  constexpr int kSizeOffset = 20;
  const TagLib::ByteVector id3 = rendered_id3(tags);
  stream.seek(stream.length() + stream.length() % 2, TagLib::IOStream::Beginning);
  stream.writeBlock(TagLib::ByteVector("id3 ") + TagLib::ByteVector::fromUInt(id3.size(), false) + id3 +
                    TagLib::ByteVector(id3.size() % 2, '\0'));
  stream.seek(kSizeOffset, TagLib::IOStream::Beginning);
  stream.writeBlock(TagLib::ByteVector::fromLongLong(stream.length() - 8, false));
}

/// Both kinds of tag, since some programs read only one.
bool tag_wav(TagLibStream& stream, const Tags& tags) {
  if (stream.readBlock(4) == "RF64") {
    tag_rf64(stream, tags);
    return true;
  }
  stream.seek(0, TagLib::IOStream::Beginning);
  TagLib::RIFF::WAV::File file(&stream, false);
  fill_id3(*file.ID3v2Tag(), tags);
  TagLib::Tag::duplicate(file.ID3v2Tag(), file.InfoTag());
  // FFmpeg reads only the INFO chunk when there is one, and passes on these two under ID3's names.
  file.InfoTag()->setFieldText("TBPM", utf8(tags.text("BPM")));
  file.InfoTag()->setFieldText("TKEY", utf8(tags.text("INITIALKEY")));
  file.InfoTag()->setFieldText("ISFT", utf8(tags.text("ENCODEDBY")));
  return file.save(TagLib::RIFF::WAV::File::AllTags, TagLib::File::StripNone, TagLib::ID3v2::v3);
}

template <class OggFile>
bool tag_ogg(TagLibStream& stream, const Tags& tags) {
  OggFile file(&stream, false);
  if (!file.isValid()) return false;
  fill_xiph(*file.tag(), *file.tag(), tags);
  return file.save();
}

bool save_tags(TagLibStream& stream, TagLayout layout, const Tags& tags) {
  switch (layout) {
    case TagLayout::wav:
      return tag_wav(stream, tags);
    case TagLayout::aiff: {
      TagLib::RIFF::AIFF::File file(&stream, false);
      fill_id3(*file.tag(), tags);
      return file.save(TagLib::ID3v2::v3);
    }
    case TagLayout::flac: {
      TagLib::FLAC::File file(&stream, TagLib::ID3v2::FrameFactory::instance(), false);
      if (!file.isValid()) return false;
      fill_xiph(*file.xiphComment(true), file, tags);
      return file.save();
    }
    case TagLayout::mp3:
      stream.insert(rendered_id3(tags), 0, 0);
      return true;
    case TagLayout::vorbis:
      return tag_ogg<TagLib::Vorbis::File>(stream, tags);
    case TagLayout::opus:
      return tag_ogg<TagLib::Ogg::Opus::File>(stream, tags);
    case TagLayout::mp4: {
      TagLib::MP4::File file(&stream, false);
      if (!file.isValid()) return false;
      fill_mp4(*file.tag(), tags);
      return file.save();
    }
  }
  return false;
}

}  // namespace

void write_tags(File& file, TagLayout layout, const Tags& tags) {
  if (tags == Tags{}) return;
  const std::lock_guard lock(taglib_mutex());
  TagLibStream stream(file);
  const bool saved = save_tags(stream, layout, tags);
  stream.check();
  if (!saved) throw file_error(file.path(), "cannot write the tags");
}

}  // namespace unbraid
