#include "dsp/io/recorder_chunks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "dsp/base/text.h"
#include "dsp/io/chunks.h"
#include "dsp/io/file_cursor.h"

namespace unbraid {
namespace {

constexpr std::int64_t kLargestMarkerChunk = 4 << 20;

// The fields of a `bext` chunk, from EBU Tech 3285. Its coding history follows them.
constexpr std::size_t kTimeReferenceAt = 338;
constexpr std::size_t kBextVersionAt = 346;
constexpr std::size_t kBextFieldBytes = 602;
constexpr std::int64_t kLargestBext = 16 << 10;

std::uint64_t little_word(std::string_view bytes, std::size_t at) {
  return number_in(bytes.substr(at, 4), ByteOrder::little);
}

std::string little_words(std::initializer_list<std::int64_t> words) {
  std::string bytes;
  for (const std::int64_t word : words) bytes += bytes_of(word, 4, ByteOrder::little);
  return bytes;
}

/// Gives the marks, which are by their ids, the labels and lengths in a list of associated data.
void read_wav_labels(std::string_view list, int rate, std::map<std::uint64_t, Mark>& marks) {
  while (list.size() >= 12) {
    const std::string_view id = list.substr(0, 4);
    const std::string_view body = list.substr(8, little_word(list, 4));
    list.remove_prefix(std::min(8 + body.size() + body.size() % 2, list.size()));
    const auto found = body.size() >= 4 ? marks.find(little_word(body, 0)) : marks.end();
    if (found == marks.end()) continue;
    Mark& mark = found->second;
    if (id == "labl" || (id == "note" && mark.label.empty()))
      mark.label = body.substr(4, body.find('\0', 4) - 4);
    if (id == "ltxt" && little_word(body, 4) > 0) {
      mark.end = mark.start + static_cast<double>(little_word(body, 4)) / rate;
    }
  }
}

std::vector<Mark> read_wav_markers(const File& file, int rate) {
  constexpr std::size_t kCueBytes = 24;  // the first word is its id, and the last its frame
  const std::string cues = chunk_body(file, "cue ", kLargestMarkerChunk);
  std::map<std::uint64_t, Mark> by_id;
  for (std::size_t at = 4; at + kCueBytes <= cues.size() && by_id.size() < little_word(cues, 0);
       at += kCueBytes) {
    by_id[little_word(cues, at)].start = static_cast<double>(little_word(cues, at + 20)) / rate;
  }
  for (const Chunk& chunk : chunks_of(file)) {
    if (by_id.empty() || chunk.id != "LIST" || chunk.size < 4) continue;
    const std::string list = read_range(file, chunk.start, std::min(chunk.size, kLargestMarkerChunk));
    if (list.starts_with("adtl")) read_wav_labels(std::string_view(list).substr(4), rate, by_id);
  }
  std::vector<Mark> marks;
  marks.reserve(by_id.size());
  for (auto& [id, mark] : by_id) marks.push_back(std::move(mark));
  return marks;
}

/// After a count, each has a 16-bit id, a 32-bit frame, and a name that starts with its length.
std::vector<Mark> read_aiff_markers(const File& file, int rate) {
  const std::string chunk = chunk_body(file, "MARK", kLargestMarkerChunk);
  std::vector<Mark> marks;
  for (std::size_t at = 2; at + 7 <= chunk.size();) {
    const auto frame = static_cast<double>(number_in(chunk.substr(at + 2, 4), ByteOrder::big));
    const std::size_t length = static_cast<unsigned char>(chunk[at + 6]);
    marks.push_back({.start = frame / rate, .label = chunk.substr(at + 7, length)});
    at += 7 + length + (1 + length) % 2;
  }
  return marks;
}

/// Both formats count frames in 32 bits.
Frame marker_frame(double seconds, const AudioShape& shape) {
  return std::min<Frame>(std::llround(std::min(seconds, shape.seconds()) * shape.rate), UINT32_MAX);
}

}  // namespace

std::vector<Mark> read_marker_chunks(const File& file, int rate) {
  const std::optional<ChunkLayout> layout = chunk_layout_of(file);
  if (!layout || rate <= 0) return {};
  return layout->magic == "FORM" ? read_aiff_markers(file, rate) : read_wav_markers(file, rate);
}

std::string wav_marker_chunks(const std::vector<Mark>& marks, const AudioShape& shape) {
  if (marks.empty()) return "";
  std::string cues = little_words({std::ssize(marks)});
  std::string labels = "adtl";
  std::int64_t id = 0;
  for (const Mark& mark : marks) {
    ++id;
    const Frame frame = marker_frame(mark.start, shape);
    cues += concat(little_words({id, frame}), "data", little_words({0, 0, frame}));
    labels += framed_chunk("labl", concat(little_words({id}), mark.label, '\0'), ByteOrder::little);
    if (!mark.end) continue;
    const Frame length = std::max<Frame>(marker_frame(*mark.end, shape) - frame, 0);
    labels += framed_chunk("ltxt", concat(little_words({id, length}), "rgn ", little_words({0, 0})),
                           ByteOrder::little);
  }
  return framed_chunk("cue ", cues, ByteOrder::little) + framed_chunk("LIST", labels, ByteOrder::little);
}

std::string aiff_marker_chunk(const std::vector<Mark>& marks, const AudioShape& shape) {
  if (marks.empty()) return "";
  std::string body = bytes_of(marks.size(), 2, ByteOrder::big);
  int id = 0;
  for (const Mark& mark : marks) {
    ++id;
    std::size_t length = std::min<std::size_t>(mark.label.size(), 255);
    while (length > 0 && (mark.label[length] & 0xc0) == 0x80) --length;  // not within a character
    body +=
        concat(bytes_of(id, 2, ByteOrder::big), bytes_of(marker_frame(mark.start, shape), 4, ByteOrder::big),
               static_cast<char>(length), mark.label.substr(0, length), std::string((1 + length) % 2, '\0'));
  }
  return framed_chunk("MARK", body, ByteOrder::big);
}

void read_broadcast_chunk(const File& file, Tags& tags) {
  std::string body = chunk_body(file, "bext", kLargestBext);
  if (body.size() < kBextFieldBytes) return;
  tags.set(kTimecodeField, concat(number_in(body.substr(kTimeReferenceAt, 8), ByteOrder::little)));
  tags.broadcast = std::move(body);
}

std::string broadcast_chunk_body(const Tags& tags) {
  if (tags.broadcast.empty() && !tags.timecode()) return "";
  // The old audio's unique id and loudness do not hold for the new, so it is of version 0, which has neither.
  std::string body = tags.broadcast;
  body.resize(std::max(body.size(), kBextFieldBytes));
  std::fill(body.begin() + kBextVersionAt, body.begin() + kBextFieldBytes, '\0');
  return body.replace(kTimeReferenceAt, 8, bytes_of(tags.timecode().value_or(0), 8, ByteOrder::little));
}

}  // namespace unbraid
