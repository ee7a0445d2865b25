#include "app/plugin/core/exports.h"

#include "dsp/base/content_hash.h"
#include "dsp/base/text.h"
#include "dsp/os/user_folders.h"

namespace unbraid::plugin {
namespace {

std::filesystem::path handed_out_folder() {
  return data_folder() / "stems";
}

}  // namespace

FrameRange export_range(const Takes& takes) {
  if (takes.empty() || takes.back()->range().end <= 0) throw Error("Nothing has been captured yet.");
  return {std::max<Frame>(takes.front()->range().start, 0), takes.back()->range().end};
}

ClipSource captured_mix(const Takes& takes) {
  Clips clips;
  for (const auto& take : takes) clips.insert(clips.end(), take->clips().begin(), take->clips().end());
  return {std::move(clips), export_range(takes)};
}

ExportedStem::ExportedStem(Takes takes, int stem, std::stop_token stop)
    : takes_(std::move(takes)), range_(export_range(takes_)), stem_(stem), stop_(std::move(stop)) {}

AudioShape ExportedStem::shape() const {
  const Format format = takes_.front()->clips().front().format;
  return {format.rate, format.channels, range_.length()};
}

void ExportedStem::read_inside(Frame start, AudioView out) {
  silence(stems_.reshape(kStems * out.channels(), out.frames()));
  for (const auto& take : takes_) take->add_final_stems(range_.start + start, stems_, stop_);
  copy(stems_.view().channel_range(stem_ * out.channels(), out.channels()), out);
}

std::filesystem::path handed_out_path(const Takes& takes, std::string_view name) {
  ContentHash hash;
  for (const auto& take : takes) {
    hash.add(concat(kEngineVersion, " ", take->model()->name(), " ", take->model()->revision(), "\n"));
    for (const Clip& clip : take->clips()) {
      hash.add(concat(clip.recording_id, " ", clip.offset, " ", clip.range.start, " ", clip.range.end, "\n"));
    }
  }
  return handed_out_folder() / hash.hex().substr(0, 16) / concat(name, ".wav");
}

bool is_handed_out(const std::filesystem::path& file) {
  return file.parent_path().parent_path() == handed_out_folder();
}

}  // namespace unbraid::plugin
