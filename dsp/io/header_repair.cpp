#include "dsp/io/header_repair.h"

#include <algorithm>

#include "dsp/base/index.h"
#include "dsp/base/quantities.h"
#include "dsp/base/text.h"
#include "dsp/io/chunks.h"

namespace unbraid {
namespace {

constexpr std::int64_t kId3Header = 10;

/// The position of the first byte from `offset` that is not zero, or the file's size.
std::int64_t after_zeros(const File& file, std::int64_t offset) {
  constexpr std::int64_t kBlock = 1 << 16;
  for (; offset < file.size(); offset += kBlock) {
    const std::size_t found = read_range(file, offset, kBlock).find_first_not_of('\0');
    if (found != std::string::npos) return offset + static_cast<std::int64_t>(found);
  }
  return file.size();
}

/// Whether the file ends at `offset`, or goes on with a tag that some program has put after it.
bool only_tags_from(const File& file, std::int64_t offset) {
  constexpr std::int64_t kTooFewForAudio = 16;
  if (offset + kTooFewForAudio > file.size()) return true;
  const std::string start = read_range(file, offset, 8);
  return start.starts_with("ID3") || start.starts_with("TAG") || start == "APETAGEX";
}

/// Where the header says that the file ends. CAF does not say.
std::int64_t stated_file_end(const File& file, const ChunkLayout& layout) {
  if (layout.magic == "caff") return 0;
  if (!layout.is_rf64()) return chunk_at(file, layout, 0).value_or(Chunk{}).end();
  const std::uint64_t size = number_in(read_range(file, kRf64FileSizeOffset, 8), layout.order);
  return static_cast<std::int64_t>(std::min<std::uint64_t>(size, file.size())) + layout.header_bytes();
}

/// Samples can look like one header, so the file's size or a second header must agree with it.
bool is_real_chunk(const File& file, const ChunkLayout& layout, const Chunk& chunk) {
  if (stated_file_end(file, layout) >= chunk.start) return true;
  const std::int64_t next = round_up(chunk.end(), layout.alignment);
  return chunk.end() <= file.size() && (only_tags_from(file, next) || chunk_at(file, layout, next));
}

std::vector<Patch> sizes_to_the_end(const File& file, const ChunkLayout& layout, const Chunk& audio) {
  const std::int64_t audio_size = file.size() - audio.start;
  if (layout.is_rf64()) return {{kRf64AudioSizeOffset, bytes_of(audio_size, 8, layout.order)}};
  const auto field = [&](std::int64_t size) {
    if (layout.size_counts_header) size += layout.header_bytes();
    // In WAV, the largest size stands for all the rest.
    if (layout.size_bytes == 4) size = std::min<std::int64_t>(size, UINT32_MAX);
    return bytes_of(size, layout.size_bytes, layout.order);
  };
  std::vector<Patch> patches{{audio.start - layout.size_bytes, field(audio_size)}};
  if (layout.magic == "FORM")
    patches.push_back({layout.id_bytes, field(file.size() - layout.header_bytes())});
  return patches;
}

HeaderRepair repair_sizes(const File& file, const ChunkLayout& layout) {
  const std::vector<Chunk> chunks = chunks_of(file);
  const auto audio = std::ranges::find(chunks, layout.audio_id, &Chunk::id);
  if (audio == chunks.end()) return {};
  // Wave64 that was written to a pipe states the largest size there is, which FFmpeg cannot skip.
  constexpr std::int64_t kUnknownFrom = std::int64_t{1} << 56;
  if (layout.magic == "riff" && audio->size > kUnknownFrom) return {sizes_to_the_end(file, layout, *audio)};
  if (only_tags_from(file, audio->end())) return {};
  const std::int64_t next = after_zeros(file, audio->end());
  if (only_tags_from(file, next)) return {};
  for (const std::int64_t offset : {std::int64_t{round_up(audio->end(), layout.alignment)}, next}) {
    if (only_tags_from(file, offset)) return {};
    const std::optional<Chunk> chunk = chunk_at(file, layout, offset);
    if (chunk && chunk->id == layout.magic) {
      return {.notice = concat("a second file is joined to its end, and those ",
                               size_text(file.size() - offset), " were left out")};
    }
    if (chunk && is_real_chunk(file, layout, *chunk)) return {};
  }
  return {sizes_to_the_end(file, layout, *audio),
          "the header states too short a length, as an interrupted recording does; all the audio was read"};
}

/// ID3 counts seven bits a byte.
std::string id3_size_field(std::int64_t size) {
  std::string field;
  for (const int shift : {21, 14, 7, 0}) field += static_cast<char>(size >> shift & 0x7f);
  return field;
}

/// How many bytes come before the first frame, if that frame is the encoder's header. Otherwise 0.
std::int64_t gap_before_lame_header(std::string_view bytes) {
  constexpr std::size_t kLatestName = 40;  // after the frame's header and side information
  for (std::size_t at = bytes.find('\xff'); at != std::string_view::npos; at = bytes.find('\xff', at + 1)) {
    const std::string_view frame = bytes.substr(at, kLatestName);
    const bool is_layer_3 = frame.size() > 1 && (frame[1] & 0xe6) == 0xe2;
    if (!is_layer_3) continue;
    const bool named =
        frame.find("Xing") != std::string_view::npos || frame.find("Info") != std::string_view::npos;
    return named ? static_cast<std::int64_t>(at) : 0;
  }
  return 0;
}

/// The gap becomes part of the tag before it, or else a tag of its own.
HeaderRepair repair_mp3_gap(const File& file) {
  constexpr std::int64_t kLongestGap = 1 << 16;
  constexpr int kMostTags = 16;
  std::int64_t last_tag = 0;
  std::int64_t tags_end = 0;
  for (int count = 0; count < kMostTags; ++count) {
    const std::string header = read_range(file, tags_end, kId3Header);
    if (std::ssize(header) < kId3Header || !header.starts_with("ID3")) break;
    std::int64_t size = 0;
    for (const char byte : header.substr(6)) size = size << 7 | (byte & 0x7f);
    last_tag = tags_end;
    tags_end = std::min(tags_end + kId3Header + size, file.size());
  }
  const std::int64_t gap = gap_before_lame_header(read_range(file, tags_end, kLongestGap));
  const std::int64_t size = tags_end + gap - last_tag - kId3Header;
  if (gap == 0 || size < 0) return {};
  HeaderRepair repair{.patches = {{last_tag + 6, id3_size_field(size)}}};
  if (tags_end == 0) repair.patches.push_back({0, std::string("ID3\3\0\0", 6)});
  return repair;
}

}  // namespace

HeaderRepair header_repair_for(const File& file, std::string_view container) {
  if (container == "mp3") return repair_mp3_gap(file);
  const std::optional<ChunkLayout> layout = chunk_layout_of(file);
  return layout ? repair_sizes(file, *layout) : HeaderRepair{};
}

}  // namespace unbraid
