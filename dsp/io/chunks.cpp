#include "dsp/io/chunks.h"

#include <algorithm>
#include <array>

#include "dsp/base/index.h"
#include "dsp/base/text.h"
#include "dsp/io/file_cursor.h"

namespace unbraid {
namespace {

constexpr std::array<ChunkLayout, 6> kChunkLayouts{{
    {.magic = "RIFF", .audio_id = "data"},
    {.magic = "RF64", .audio_id = "data"},
    {.magic = "BW64", .audio_id = "data"},
    {.magic = "FORM", .audio_id = "SSND", .order = ByteOrder::big},
    {.magic = "riff",  // Wave64, whose ids are GUIDs that start with four letters
     .audio_id = "data",
     .first_chunk = 40,
     .id_bytes = 16,
     .size_bytes = 8,
     .alignment = 8,
     .size_counts_header = true},
    {.magic = "caff",
     .audio_id = "data",
     .order = ByteOrder::big,
     .first_chunk = 8,
     .size_bytes = 8,
     .alignment = 1},
}};

/// A stated size, cut down so that positions can be added to it.
std::int64_t size_in(std::string_view bytes, ByteOrder order) {
  constexpr std::uint64_t kBeyondAnyFile = std::uint64_t{1} << 60;
  return static_cast<std::int64_t>(std::min(number_in(bytes, order), kBeyondAnyFile));
}

}  // namespace

std::uint64_t number_in(std::string_view bytes, ByteOrder order) {
  std::uint64_t number = 0;
  for (std::size_t index = 0; index < bytes.size(); ++index) {
    const char byte = bytes[order == ByteOrder::big ? index : bytes.size() - 1 - index];
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

std::string bytes_of(std::uint64_t number, int count, ByteOrder order) {
  std::string bytes;
  for (int index = 0; index < count; ++index) bytes += static_cast<char>(number >> (8 * index));
  if (order == ByteOrder::big) std::ranges::reverse(bytes);
  return bytes;
}

std::optional<ChunkLayout> chunk_layout_of(const File& file) {
  const std::string magic = read_range(file, 0, 4);
  for (const ChunkLayout& layout : kChunkLayouts) {
    if (layout.magic == magic) return layout;
  }
  return std::nullopt;
}

std::optional<Chunk> chunk_at(const File& file, const ChunkLayout& layout, std::int64_t offset) {
  if (offset + layout.header_bytes() > file.size()) return std::nullopt;
  const std::string header = read_range(file, offset, layout.header_bytes());
  Chunk chunk{.id = header.substr(0, 4),
              .start = offset + layout.header_bytes(),
              .size = size_in(header.substr(layout.id_bytes), layout.order)};
  if (!std::ranges::all_of(chunk.id, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
    return std::nullopt;
  }
  if (layout.size_counts_header) chunk.size = std::max<std::int64_t>(chunk.size - layout.header_bytes(), 0);
  if (layout.is_rf64() && chunk.id == layout.audio_id && offset > kRf64AudioSizeOffset) {
    chunk.size = size_in(read_range(file, kRf64AudioSizeOffset, 8), layout.order);
  }
  return chunk;
}

std::vector<Chunk> chunks_of(const File& file) {
  constexpr std::size_t kMostChunks = 1024;
  std::vector<Chunk> chunks;
  const std::optional<ChunkLayout> layout = chunk_layout_of(file);
  if (!layout) return chunks;
  for (std::int64_t offset = layout->first_chunk; chunks.size() < kMostChunks;) {
    std::optional<Chunk> chunk = chunk_at(file, *layout, offset);
    if (!chunk) break;
    offset = round_up(chunk->end(), layout->alignment);
    chunks.push_back(*std::move(chunk));
  }
  return chunks;
}

std::string chunk_body(const File& file, std::string_view id, std::int64_t limit) {
  for (const Chunk& chunk : chunks_of(file)) {
    if (chunk.id == id) return read_range(file, chunk.start, std::min(chunk.size, limit));
  }
  return "";
}

std::string framed_chunk(std::string_view id, std::string_view body, ByteOrder order) {
  return concat(id, bytes_of(body.size(), 4, order), body, std::string(body.size() % 2, '\0'));
}

void append_chunks(File& file, std::string_view chunks) {
  const ChunkLayout layout = chunk_layout_of(file).value();
  file.write(round_up(file.size(), layout.alignment), chunks);
  const std::int64_t size = file.size() - layout.header_bytes();
  if (layout.is_rf64()) {
    file.write(kRf64FileSizeOffset, bytes_of(size, 8, layout.order));
  } else {
    file.write(layout.id_bytes, bytes_of(size, 4, layout.order));
  }
}

std::optional<Box> find_box(const File& file, std::string_view type, std::int64_t start, std::int64_t end) {
  while (start + kBoxHeader <= end) {
    const std::string header = read_range(file, start, 2 * kBoxHeader);
    const std::int64_t short_size = size_in(header.substr(0, 4), ByteOrder::big);
    const Box box{start, short_size == 1 ? size_in(header.substr(kBoxHeader), ByteOrder::big) : short_size};
    if (box.size < kBoxHeader || box.size > end - start) break;
    if (header.substr(4, 4) == type) return box;
    start = box.end();
  }
  return std::nullopt;
}

}  // namespace unbraid
