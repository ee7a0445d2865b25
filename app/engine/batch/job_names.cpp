#include "app/engine/batch/job_names.h"

#include "dsp/base/error.h"
#include "dsp/os/file_status.h"

namespace unbraid {

JobNames::JobNames(const Plan& plan, const Input& input, Origin origin)
    : plan_(&plan),
      root_(plan.options.beside_source ? input.file.parent_path() : plan.options.folder),
      subfolder_(plan.options.beside_source ? "" : plan.model.folder_name() / input.subfolder),
      portable_(plan.options.output.portable_names || needs_portable_names(root_.empty() ? "." : root_)),
      origin_(std::move(origin)) {
  origin_.track = input.track;
  origin_.tags = Tags{origin_.tags.fields};  // a plan holds the names of a whole library
}

std::filesystem::path JobNames::resolve(const std::filesystem::path& name) const {
  return portable_ ? plan_->portable_paths->resolve(root_, subfolder_ / name) : root_ / subfolder_ / name;
}

std::vector<std::filesystem::path> JobNames::at(int number) const {
  const auto numbered = [this](int which) {
    auto paths = export_names(plan_->options.output, plan_->model.layout(), origin_, which);
    for (std::filesystem::path& path : paths) path = resolve(path);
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
