#include "dsp/io/file_cursor.h"

#include <algorithm>
#include <cstdio>

namespace unbraid {

template <class Action>
bool FileCursor::attempt(const Action& action) noexcept {
  try {
    if (!failure_) action();
  } catch (...) {
    failure_ = std::current_exception();
  }
  return !failure_;
}

std::int64_t FileCursor::seek(std::int64_t offset, int whence) noexcept {
  const std::int64_t origin = whence == SEEK_CUR ? position_ : whence == SEEK_END ? size_ : 0;
  std::int64_t target = 0;
  if (__builtin_add_overflow(origin, offset, &target) || target < 0) return -1;
  return position_ = target;
}

std::int64_t FileCursor::read(void* bytes, std::int64_t count) noexcept {
  count = std::min(count, size_ - position_);
  if (count <= 0) return 0;
  if (!attempt([&] { file_.read(position_, std::span(static_cast<std::byte*>(bytes), count)); })) return 0;
  for (const auto& [offset, patch] : patches_) {
    const std::int64_t first = std::max(offset, position_);
    const std::int64_t last = std::min<std::int64_t>(offset + std::ssize(patch), position_ + count);
    if (first < last)
      patch.copy(static_cast<char*>(bytes) + (first - position_), last - first, first - offset);
  }
  position_ += count;
  return count;
}

std::int64_t FileCursor::write(const void* bytes, std::int64_t count) noexcept {
  if (!attempt([&] { file_.write(position_, std::span(static_cast<const std::byte*>(bytes), count)); })) {
    return 0;
  }
  position_ += count;
  size_ = std::max(size_, position_);
  return count;
}

void FileCursor::resize(std::int64_t size) noexcept {
  if (attempt([&] { file_.resize(size); })) size_ = size;
}

void FileCursor::check() const {
  if (failure_) std::rethrow_exception(failure_);
}

std::string read_range(const File& file, std::int64_t offset, std::int64_t count) {
  std::string bytes(std::max<std::int64_t>(std::min(count, file.size() - offset), 0), '\0');
  file.read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

}  // namespace unbraid
