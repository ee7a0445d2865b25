#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "dsp/os/file.h"

// The outer structure of WAV, RF64, Wave64, AIFF, CAF and MP4 files, for what the libraries do not expose.

namespace unbraid {

enum class ByteOrder { little, big };

/// The unsigned number in up to eight bytes.
std::uint64_t number_in(std::string_view bytes, ByteOrder order);
/// The lowest `count` bytes of `number`.
std::string bytes_of(std::uint64_t number, int count, ByteOrder order);

/// How one family of files frames its chunks. Positions and lengths are in bytes.
struct ChunkLayout {
  std::string_view magic;
  std::string_view audio_id;
  ByteOrder order = ByteOrder::little;
  int first_chunk = 12;
  int id_bytes = 4;
  int size_bytes = 4;
  int alignment = 2;
  bool size_counts_header = false;

  int header_bytes() const { return id_bytes + size_bytes; }
  /// Whether the sizes of the file and of its audio are in a first chunk, `ds64`.
  bool is_rf64() const { return magic == "RF64" || magic == "BW64"; }
};

constexpr int kRf64FileSizeOffset = 20;
constexpr int kRf64AudioSizeOffset = 28;

/// None for a file of another kind.
std::optional<ChunkLayout> chunk_layout_of(const File& file);

struct Chunk {
  std::string id;          // four letters
  std::int64_t start = 0;  // of its body
  std::int64_t size = 0;   // as stated, so it may pass the end of the file

  std::int64_t end() const { return start + size; }
};

/// The chunk whose header is at `offset`, if its id is text.
std::optional<Chunk> chunk_at(const File& file, const ChunkLayout& layout, std::int64_t offset);

/// The outermost chunks, as far as they can be followed.
std::vector<Chunk> chunks_of(const File& file);

/// The body of the first chunk with that id, or "". At most `limit` bytes of it are read.
std::string chunk_body(const File& file, std::string_view id, std::int64_t limit);

/// A WAV or AIFF chunk with its header and padding.
std::string framed_chunk(std::string_view id, std::string_view body, ByteOrder order);

/// Adds framed chunks to the end of a whole WAV, RF64 or AIFF file, and corrects its size.
void append_chunks(File& file, std::string_view chunks);

/// A box of an MP4 file, header and all.
struct Box {
  std::int64_t start = 0;
  std::int64_t size = 0;

  std::int64_t end() const { return start + size; }
};

constexpr std::int64_t kBoxHeader = 8;

/// The first whole box of a type among those that fill [start, end).
std::optional<Box> find_box(const File& file, std::string_view type, std::int64_t start, std::int64_t end);

}  // namespace unbraid
