#include "dsp/io/taglib_stream.h"

#include <algorithm>
#include <cstdio>
#include <vector>

namespace unbraid {

std::mutex& taglib_mutex() {
  static std::mutex mutex;
  return mutex;
}

TagLib::ByteVector TagLibStream::readBlock(Length length) {
  constexpr std::int64_t kLargestTag = 64 << 20;  // a damaged header may ask for gigabytes
  const std::int64_t left = std::clamp<std::int64_t>(cursor_.size() - cursor_.position(), 0, kLargestTag);
  TagLib::ByteVector block(static_cast<unsigned>(std::min<std::size_t>(length, left)), 0);
  return block.resize(static_cast<unsigned>(cursor_.read(block.data(), block.size())));
}

void TagLibStream::insert(const TagLib::ByteVector& data, Start start, Length replace) {
  const auto first = static_cast<std::int64_t>(start);
  move_tail(std::min(first + static_cast<std::int64_t>(replace), cursor_.size()), first + data.size());
  cursor_.seek(first, SEEK_SET);
  writeBlock(data);
}

void TagLibStream::seek(Offset offset, Position origin) {
  cursor_.seek(offset, origin == Beginning ? SEEK_SET : origin == Current ? SEEK_CUR : SEEK_END);
}

void TagLibStream::move_tail(std::int64_t from, std::int64_t to) {
  if (from == to) return;
  const std::int64_t total = cursor_.size() - from;
  std::vector<char> block(std::min<std::int64_t>(total, 1 << 20));
  for (std::int64_t done = 0; done < total && !cursor_.failed(); done += std::ssize(block)) {
    const std::int64_t count = std::min<std::int64_t>(std::ssize(block), total - done);
    const std::int64_t offset = to > from ? total - done - count : done;
    cursor_.seek(from + offset, SEEK_SET);
    cursor_.read(block.data(), count);
    cursor_.seek(to + offset, SEEK_SET);
    cursor_.write(block.data(), count);
  }
  cursor_.resize(to + total);
}

}  // namespace unbraid
