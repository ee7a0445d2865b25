#include "app/engine/track/block_file.h"

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"

namespace unbraid {
namespace {

constexpr Index kChecksumBytes = 32;
constexpr Index kDiskPageBytes = 4096;

}  // namespace

BlockFile::BlockFile(const StemCache& cache, std::string key, const AudioShape& shape)
    : key_(std::move(key)),
      channels_(shape.channels),
      states_(ceil_div(shape.frames, kTrackBlock)),
      file_(cache.open(key_, position(blocks()))) {
  std::vector<std::byte> table(blocks() * kChecksumBytes);
  file_.read(0, table);
  for (Index block = 0; block < blocks(); ++block)
    states_[block] = table[block * kChecksumBytes] == std::byte{0} ? State::absent : State::unchecked;
}

std::int64_t BlockFile::position(Index block, int channel, Frame offset) const {
  const Frame sample = (block * channels_ + channel) * kTrackBlock + offset;
  return round_up(blocks() * kChecksumBytes, kDiskPageBytes) + sample * Frame{sizeof(float)};
}

std::string BlockFile::checksum(Index block, std::span<const std::byte> bytes) const {
  return ContentHash().add(concat(key_, " ", block, " ")).add(bytes).hex();
}

void BlockFile::write(Index block, const AudioBuffer& audio) {
  assert(audio.channels() == channels_ && audio.frames() == kTrackBlock);
  const auto bytes = std::as_bytes(std::span(audio[0].data(), channels_ * kTrackBlock));
  file_.write(position(block), bytes);
  file_.write(block * kChecksumBytes, checksum(block, bytes));
  states_[block] = State::sound;
}

bool BlockFile::is_sound(Index block) const {
  std::vector<std::byte> bytes(position(block + 1) - position(block));
  std::string stored(kChecksumBytes, '\0');
  file_.read(position(block), bytes);
  file_.read(block * kChecksumBytes, std::as_writable_bytes(std::span(stored)));
  return stored == checksum(block, bytes);
}

bool BlockFile::read_channels(Index block, int first, Frame offset, AudioView out) {
  try {
    if (State state = states_[block]; state == State::unchecked)
      states_[block].compare_exchange_strong(state, is_sound(block) ? State::sound : State::absent);
    if (!has(block)) return false;
    for (int channel = 0; channel < out.channels(); ++channel)
      file_.read(position(block, first + channel, offset), std::as_writable_bytes(out[channel]));
    return true;
  } catch (const Error&) {
    states_[block] = State::absent;  // the file was cut short, or the disk cannot read it
    return false;
  }
}

}  // namespace unbraid
