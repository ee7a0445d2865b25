#include "dsp/io/id3.h"

#include <attachedpictureframe.h>
#include <chapterframe.h>
#include <generalencapsulatedobjectframe.h>
#include <id3v2header.h>
#include <id3v2synchdata.h>
#include <popularimeterframe.h>
#include <privateframe.h>
#include <synchronizedlyricsframe.h>
#include <tableofcontentsframe.h>
#include <textidentificationframe.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "dsp/base/text.h"
#include "dsp/io/serato.h"
#include "dsp/io/taglib_stream.h"

namespace unbraid {
namespace {

namespace id3 = TagLib::ID3v2;

/// What Windows and most players write for one to five stars.
constexpr std::array kStars{1, 64, 128, 196, 255};

/// Fields that only version 2.4 has a frame for, which TagLib would cut to a year or drop. Readers take these
/// frames in either version.
constexpr std::array<std::pair<const char*, const char*>, 6> kLaterFrames{{{"DATE", "TDRC"},
                                                                           {"ORIGINALDATE", "TDOR"},
                                                                           {"RELEASEDATE", "TDRL"},
                                                                           {"MOOD", "TMOO"},
                                                                           {"PRODUCEDNOTICE", "TPRO"},
                                                                           {"DISCSUBTITLE", "TSST"}}};

unsigned id3_milliseconds(double seconds) {
  return static_cast<unsigned>(std::llround(seconds * 1000));
}

void read_timed_lyrics(const id3::SynchronizedLyricsFrame& frame, Tags& tags) {
  if (frame.timestampFormat() != id3::SynchronizedLyricsFrame::AbsoluteMilliseconds) {
    tags.notices.emplace_back("lyrics that are timed in MPEG frames were dropped");
  } else if (tags.timed_lyrics.empty()) {
    for (const auto& line : frame.synchedText()) {
      tags.timed_lyrics.push_back({.start = line.time / 1000.0, .label = line.text.to8Bit(true)});
    }
  } else {
    tags.notices.emplace_back("only the first set of timed lyrics was kept");
  }
}

TagLib::PropertyMap id3_properties(const Tags& tags) {
  TagLib::PropertyMap properties;
  for (const auto& [name, values] : tags.fields) {
    // Version 2.3 has one value in a frame, and FFmpeg shows no more than that.
    const bool is_prose = name.starts_with("COMMENT") || name.starts_with("LYRICS");
    properties[taglib_string(name)].append(taglib_string(join(values, is_prose ? "\n" : "/")));
  }
  return properties;
}

void add_cover(id3::Tag& tag, const Cover& cover) {
  auto picture = std::make_unique<id3::AttachedPictureFrame>();
  picture->setType(id3::AttachedPictureFrame::FrontCover);
  picture->setMimeType(cover.mime_type);
  picture->setPicture(taglib_bytes(cover.bytes));
  tag.addFrame(picture.release());
}

void add_timed_lyrics(id3::Tag& tag, const std::vector<Mark>& lines) {
  using Frame = id3::SynchronizedLyricsFrame;
  Frame::SynchedTextList texts;
  for (const Mark& line : lines) texts.append({id3_milliseconds(line.start), taglib_string(line.label)});
  auto frame = std::make_unique<Frame>(TagLib::String::UTF16);
  frame->setTimestampFormat(Frame::AbsoluteMilliseconds);
  frame->setType(Frame::Lyrics);
  frame->setSynchedText(texts);
  tag.addFrame(frame.release());
}

void add_chapters(id3::Tag& tag, const std::vector<Mark>& chapters) {
  constexpr unsigned kNoByteOffset = 0xffffffff;
  constexpr unsigned kMostInContents = 255;
  TagLib::ByteVectorList ids;
  for (const Mark& chapter : chapters) {
    ids.append(taglib_bytes(concat("ch", ids.size())));
    auto frame =
        std::make_unique<id3::ChapterFrame>(ids.back(), id3_milliseconds(chapter.start),
                                            id3_milliseconds(*chapter.end), kNoByteOffset, kNoByteOffset);
    auto title = std::make_unique<id3::TextIdentificationFrame>("TIT2", TagLib::String::UTF16);
    title->setText(taglib_string(chapter.label));
    frame->addEmbeddedFrame(title.release());
    tag.addFrame(frame.release());
  }
  if (ids.size() > kMostInContents) return;
  auto contents = std::make_unique<id3::TableOfContentsFrame>("toc", ids);
  contents->setIsTopLevel(true);
  contents->setIsOrdered(true);
  tag.addFrame(contents.release());
}

/// The file's own; or from another kind of tag, the field RATING, which counts either stars or hundredths.
std::vector<Rating> id3_ratings(const Tags& tags) {
  const std::string text = tags.text("RATING");
  int number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  if (!tags.ratings.empty() || number < 1 || number > 100) return tags.ratings;
  const int stars = number <= 5 ? number : std::max((number + 10) / 20, 1);
  return {{.player = "Windows Media Player 9 Series", .value = kStars[stars - 1]}};
}

void add_rating(id3::Tag& tag, const Rating& rating) {
  auto frame = std::make_unique<id3::PopularimeterFrame>();
  frame->setEmail(taglib_string(rating.player));
  frame->setRating(rating.value);
  frame->setCounter(rating.plays);
  tag.addFrame(frame.release());
}

void add_serato_object(id3::Tag& tag, const char* name, const std::string& object) {
  auto frame = std::make_unique<id3::GeneralEncapsulatedObjectFrame>();
  frame->setMimeType(kSeratoMimeType);
  frame->setDescription(name);
  frame->setObject(taglib_bytes(object));
  tag.addFrame(frame.release());
}

TagLib::ByteVector later_frames(const Tags& tags) {
  TagLib::ByteVector frames;
  for (const auto& [name, id] : kLaterFrames) {
    const std::string_view field = name;
    const std::string text = tags.text(name);
    // Version 2.3 holds these two as a year, and the first also as a whole day.
    const bool is_held = (text.size() == 4 && (field == "DATE" || field == "ORIGINALDATE")) ||
                         (text.size() == 10 && field == "DATE");
    if (text.empty() || is_held) continue;
    const TagLib::String value = taglib_string(text);
    const TagLib::String::Type encoding = value.isLatin1() ? TagLib::String::Latin1 : TagLib::String::UTF16;
    const TagLib::ByteVector body = TagLib::ByteVector(1, static_cast<char>(encoding)) + value.data(encoding);
    frames.append(TagLib::ByteVector(id) + TagLib::ByteVector::fromUInt(body.size()) +
                  TagLib::ByteVector(2, '\0') + body);
  }
  return frames;
}

}  // namespace

void read_id3_objects(const id3::Tag& tag, Tags& tags) {
  for (const id3::Frame* frame : tag.frameList()) {
    if (const auto* lyrics = dynamic_cast<const id3::SynchronizedLyricsFrame*>(frame))
      read_timed_lyrics(*lyrics, tags);
    if (const auto* rating = dynamic_cast<const id3::PopularimeterFrame*>(frame)) {
      tags.ratings.push_back({rating->email().to8Bit(true), rating->rating(), rating->counter()});
    }
    if (const auto* object = dynamic_cast<const id3::GeneralEncapsulatedObjectFrame*>(frame)) {
      const std::string bytes = std_string(object->object());
      if (object->description() == kSeratoCuesName) tags.serato_cues = serato_cues_from_object(bytes);
      if (object->description() == kSeratoGridName) tags.serato_grid = bytes;
    }
    const auto* const owned = dynamic_cast<const id3::PrivateFrame*>(frame);
    if (owned != nullptr && owned->owner().startsWith("TRAKTOR")) tags.notices.emplace_back(kTraktorNotice);
  }
}

std::string rendered_id3(const Tags& tags, const std::vector<Mark>& chapters) {
  id3::Tag tag;
  tag.setProperties(id3_properties(tags));
  if (tags.cover) add_cover(tag, *tags.cover);
  if (!tags.timed_lyrics.empty()) add_timed_lyrics(tag, tags.timed_lyrics);
  if (!chapters.empty()) add_chapters(tag, chapters);
  for (const Rating& rating : id3_ratings(tags)) add_rating(tag, rating);
  if (!tags.serato_cues.empty())
    add_serato_object(tag, kSeratoCuesName, serato_cues_object(tags.serato_cues));
  if (!tags.serato_grid.empty()) add_serato_object(tag, kSeratoGridName, tags.serato_grid);

  // The header ends with the size of the rest.
  const TagLib::ByteVector whole = tag.render(id3::v3);
  const TagLib::ByteVector frames = later_frames(tags) + whole.mid(id3::Header::size());
  return std_string(whole.mid(0, id3::Header::size() - 4) + id3::SynchData::fromUInt(frames.size()) + frames);
}

int percent_of(const Rating& rating) {
  const auto nearest =
      std::ranges::min_element(kStars, {}, [&](int value) { return std::abs(value - rating.value); });
  return 20 * static_cast<int>(std::distance(kStars.begin(), nearest) + 1);
}

}  // namespace unbraid
