#include "app/engine/batch/picture_check.h"

#include <algorithm>

#include "app/engine/batch/fingerprint.h"
#include "app/engine/export/output_form.h"
#include "dsp/base/error.h"
#include "dsp/base/text.h"
#include "dsp/os/file_status.h"

namespace unbraid {
namespace {

/// The two parts of the PictureHash, with a dash between them.
std::string picture_text(const std::filesystem::path& video, const std::stop_token& stop) {
  const FileMemo memo(video, "picture");
  if (std::optional<std::string> known = memo.recall()) return *known;
  const PictureHash hash = picture_hash(video, stop);
  std::string text = concat(hash.packets, '-', hash.showing);
  memo.remember(text);
  return text;
}

}  // namespace

const std::string& PictureCheck::tag() {
  if (tag_) return *tag_;
  if (!options_.keep_video) return tag_.emplace();
  const Origin origin{input_.file, probe_audio(input_.file, input_.audio_track)};
  const OutputForm form = output_form(options_, origin);
  if (!form.picture) return tag_.emplace();
  container_ = origin.format.container;
  is_lossless_ = !is_lossy(form.encoding.format);
  return tag_.emplace(concat(picture_text(input_.file, stop_), '-', name_of(form.encoding.format)));
}

bool PictureCheck::matches(std::span<const std::filesystem::path> outputs) {
  return std::ranges::all_of(outputs, [this](const std::filesystem::path& output) {
    if (!options_.keep_video || !file_id(output) || tag().empty()) return true;
    const std::string written = read_tags(output).text(kPictureTag);
    return written.empty() ? matches_untagged(output) : written == tag();
  });
}

/// The first release wrote no such tag, and always lossy audio. Its copy has the same packets as the input,
/// unless another kind of container had to frame them afresh.
bool PictureCheck::matches_untagged(const std::filesystem::path& output) const {
  if (is_lossless_) return false;
  try {
    if (probe_audio(output).container != container_) return true;
    const std::string copied = picture_text(output, stop_);
    return tag_->starts_with(copied.substr(0, copied.find('-')));
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failed) throw;
    return false;
  }
}

}  // namespace unbraid
