#pragma once

#include <tiostream.h>

#include <mutex>
#include <type_traits>
#include <utility>

#include "dsp/io/file_cursor.h"

namespace unbraid {

/// Held while TagLib is in use: version 1 fills its tables on first use, with no lock of its own.
std::mutex& taglib_mutex();

/// A File for TagLib, whose own stream would not notice a full disk. Call `check` after using it.
class TagLibStream final : public TagLib::IOStream {
 public:
  explicit TagLibStream(File& file) : cursor_(file) {}

  void check() const { cursor_.check(); }

  // TagLib 2 changed these types.
  using Offset = decltype(std::declval<TagLib::IOStream>().tell());
  using Start = std::conditional_t<TAGLIB_MAJOR_VERSION >= 2, Offset, std::size_t>;

  TagLib::FileName name() const override { return cursor_.path().c_str(); }
  TagLib::ByteVector readBlock(std::size_t length) override;
  void writeBlock(const TagLib::ByteVector& data) override { cursor_.write(data.data(), data.size()); }
  void insert(const TagLib::ByteVector& data, Start start, std::size_t replace) override;
  void removeBlock(Start start, std::size_t length) override { insert({}, start, length); }
  bool readOnly() const override { return false; }
  bool isOpen() const override { return true; }
  void seek(Offset offset, Position origin) override;
  Offset tell() const override { return cursor_.position(); }
  Offset length() override { return cursor_.size(); }
  void truncate(Offset length) override { cursor_.resize(length); }

 private:
  /// Moves everything from `from` onwards, so that it starts at `to`.
  void move_tail(std::int64_t from, std::int64_t to);

  FileCursor cursor_;
};

}  // namespace unbraid
