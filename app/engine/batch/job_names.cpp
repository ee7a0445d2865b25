#include "app/engine/batch/job_names.h"

#include "dsp/base/error.h"

namespace unbraid {

JobNames::JobNames(const Plan& plan, const Input& input, Origin origin)
    : plan_(&plan),
      folder_(plan.options.beside_source ? input.file.parent_path()
                                         : plan.options.folder / plan.model.folder_name() / input.subfolder),
      origin_(std::move(origin)) {
  origin_.track = input.track;
  origin_.tags.cover.reset();  // a plan holds the names of a whole library
}

std::vector<std::filesystem::path> JobNames::at(int number) const {
  const auto numbered = [this](int which) {
    auto paths = export_names(plan_->options.output, plan_->model.layout(), origin_, which);
    for (std::filesystem::path& path : paths) path = folder_ / path;
    return paths;
  };
  std::vector<std::filesystem::path> paths = numbered(number);
  for (std::size_t index = 0; number > 1 && index < paths.size(); ++index) {
    const std::filesystem::path existing = nearest_existing(paths[index].parent_path());
    std::error_code unknown;
    if (!std::filesystem::is_directory(existing, unknown) &&
        existing == nearest_existing(numbered(number + 1)[index].parent_path())) {
      throw file_error(existing, "is a file, where the output needs a folder");
    }
  }
  return paths;
}

}  // namespace unbraid
