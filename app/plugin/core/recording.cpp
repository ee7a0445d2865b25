#include "app/plugin/core/recording.h"

#include <algorithm>
#include <bit>
#include <random>
#include <vector>

#include "dsp/base/content_hash.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/user_folders.h"

namespace unbraid::plugin {
namespace {

// The file is a line of text, padded with spaces, and then interleaved little-endian floats.
constexpr std::size_t kHeaderBytes = 64;
constexpr std::size_t kIdBytes = 16;
static_assert(std::endian::native == std::endian::little);

std::string recording_header(Format format) {
  std::string header = concat("unbraid capture 1 f32le ", format.rate, " ", format.channels);
  header.resize(kHeaderBytes - 1, ' ');
  return header + '\n';
}

std::filesystem::path recording_path(const std::string& id) {
  return captures_folder() / (id + ".capture");
}

std::string random_id() {
  std::random_device device;
  std::array<unsigned char, kIdBytes> bytes{};
  std::ranges::generate(bytes, [&] { return static_cast<unsigned char>(device()); });
  return to_hex(bytes);
}

/// A host that crashed leaves drafts, to which no song refers. One that is in use is locked.
void remove_abandoned_drafts() {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(captures_folder(), ignored)) {
    if (entry.path().extension() == ".part") remove_unless_locked(entry.path());
  }
}

}  // namespace

std::filesystem::path captures_folder() {
  return data_folder() / "captures";
}

bool is_recording_id(std::string_view id) {
  return id.size() == 2 * kIdBytes && id.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Recording::Recording(Format format)
    : id_(random_id()), format_(format), draft_(std::in_place, recording_path(id_)), file_(&draft_->draft()) {
  remove_abandoned_drafts();
  file_->write(0, recording_header(format));
}

Recording::Recording(std::string id, Format format)
    : id_(std::move(id)),
      format_(format),
      opened_(File::open_to_read(recording_path(id_))),
      file_(&*opened_),
      kept_(true) {
  std::string header(kHeaderBytes, '\0');
  file_->read(0, std::as_writable_bytes(std::span(header)));
  if (header != recording_header(format))
    throw file_error(file_->path(), "is not the audio that was captured");
}

std::int64_t Recording::byte_position(Frame frame) const {
  return Frame{kHeaderBytes} + frame * format_.channels * Frame{sizeof(float)};
}

Frame Recording::frames() const {
  return (file_->size() - byte_position(0)) / (byte_position(1) - byte_position(0));
}

void Recording::append(ConstAudioView audio) {
  std::vector<float> samples(audio.frames() * audio.channels());
  interleave(audio, samples);
  file_->write(byte_position(appended_), std::as_bytes(std::span(samples)));
  appended_ += audio.frames();
}

void Recording::read(Frame start, AudioView out) const {
  std::vector<float> samples(out.frames() * out.channels());
  file_->read(byte_position(start), std::as_writable_bytes(std::span(samples)));
  deinterleave(samples, out);
}

void Recording::keep() {
  const std::lock_guard lock(keep_mutex_);
  if (!kept_) {
    draft_->commit();
    kept_ = true;
  } else if (draft_) {
    file_->sync();  // it may have grown since
  }
}

}  // namespace unbraid::plugin
