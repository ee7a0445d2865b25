#include "model/import/msst.h"

#include <algorithm>

#include "model/separation/settings.h"

namespace unbraid {
namespace {

/// Python would take typographic quotation marks as part of the name, which nobody means.
void refuse_curly_quotes(std::string_view path, std::string_view name) {
  for (const std::string_view mark : {"‘", "’", "“", "”", "„"}) {
    if (name.starts_with(mark))
      throw Error(concat(path, " has ", printable(name), " in curly quotation marks; use straight ones"));
  }
}

}  // namespace

std::vector<std::string> read_stem_names(const Yaml& yaml, std::string_view path) {
  auto names = yaml.get<std::vector<std::string>>(path, {});
  for (const std::string& name : names) refuse_curly_quotes(path, name);
  return names;
}

MsstSettings read_msst_settings(const Yaml& yaml) {
  MsstSettings settings{.stems = read_stem_names(yaml, "training.instruments")};
  yaml.read("audio.sample_rate", settings.rate);
  yaml.read("audio.chunk_size", settings.chunk_frames);
  yaml.read("inference.chunk_size", settings.chunk_frames);
  yaml.read("inference.normalize", settings.track_normalised);
  if (yaml.has("inference.num_overlap")) {
    const auto passes = yaml.required<double>("inference.num_overlap");
    if (!(passes >= 1)) throw Error("inference.num_overlap must be 1 or more");
    settings.overlap = std::min(1 - 1 / passes, kMaxOverlap);
  }

  const auto target = yaml.get<std::string>("training.target_instrument", "");
  if (target.empty()) return settings;
  refuse_curly_quotes("training.target_instrument", target);
  std::erase_if(settings.stems,
                [&](const std::string& name) { return lower_case(name) == lower_case(target); });
  settings.remainder = settings.stems.size() == 1 ? settings.stems.front() : concat("no_", target);
  settings.stems = {target};
  return settings;
}

}  // namespace unbraid
