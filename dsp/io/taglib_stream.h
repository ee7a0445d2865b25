#pragma once

#include <id3v2framefactory.h>
#include <tiostream.h>
#include <tpropertymap.h>

#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>

#include "dsp/io/file_cursor.h"

namespace unbraid {

/// Held while TagLib is in use: version 1 fills its tables on first use, with no lock of its own.
std::mutex& taglib_mutex();

inline TagLib::String taglib_string(const std::string& utf8) {
  return {utf8, TagLib::String::UTF8};
}

inline TagLib::ByteVector taglib_bytes(const std::string& bytes) {
  return {bytes.data(), static_cast<unsigned>(bytes.size())};
}

inline std::string std_string(const TagLib::ByteVector& bytes) {
  return {bytes.begin(), bytes.end()};
}

/// A File for TagLib, whose own stream would not notice a full disk. Call `check` after using it.
class TagLibStream final : public TagLib::IOStream {
 public:
  explicit TagLibStream(File& file) : cursor_(file) {}

  void check() const { cursor_.check(); }

  // TagLib 2 changed these types.
  using Offset = decltype(std::declval<TagLib::IOStream>().tell());
  using Start = std::conditional_t<TAGLIB_MAJOR_VERSION >= 2, Offset, unsigned long>;
  using Length = std::conditional_t<TAGLIB_MAJOR_VERSION >= 2, std::size_t, unsigned long>;

  TagLib::FileName name() const override { return cursor_.path().c_str(); }
  TagLib::ByteVector readBlock(Length length) override;
  void writeBlock(const TagLib::ByteVector& data) override { cursor_.write(data.data(), data.size()); }
  void insert(const TagLib::ByteVector& data, Start start, Length replace) override;
  void removeBlock(Start start, Length length) override { insert({}, start, length); }
  bool readOnly() const override { return false; }
  /// On Windows, TagLib 1 cannot count past 2 GiB, and must leave a longer file alone.
  bool isOpen() const override { return std::in_range<Offset>(cursor_.size()); }
  void seek(Offset offset, Position origin) override;
  Offset tell() const override { return cursor_.position(); }
  Offset length() override { return cursor_.size(); }
  void truncate(Offset length) override { cursor_.resize(length); }

 private:
  /// Moves everything from `from` onwards, so that it starts at `to`.
  void move_tail(std::int64_t from, std::int64_t to);

  FileCursor cursor_;
};

/// A FLAC or MPEG file. TagLib 1 must be given the factory of frames, and TagLib 2 deprecates that.
template <class TaggedFile>
std::unique_ptr<TaggedFile> open_with_id3(TagLibStream& stream) {
#if TAGLIB_MAJOR_VERSION >= 2
  return std::make_unique<TaggedFile>(&stream, false);
#else
  return std::make_unique<TaggedFile>(&stream, TagLib::ID3v2::FrameFactory::instance(), false);
#endif
}

}  // namespace unbraid
