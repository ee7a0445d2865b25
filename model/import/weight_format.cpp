#include "model/import/weight_format.h"

#include <algorithm>

#include "dsp/base/error.h"
#include "dsp/os/file.h"

namespace unbraid {

WeightFormat weight_format_of(const std::filesystem::path& path) {
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) return WeightFormat::core_ml;
  const File file = File::open_to_read(path);
  std::string start(std::min<std::int64_t>(file.size(), 24), '\0');
  file.read(0, std::as_writable_bytes(std::span(start)));
  if (start.starts_with("PK\3\4")) return WeightFormat::checkpoint;
  if (start.size() > 8 && start[8] == '{') return WeightFormat::safetensors;
  if (start.empty()) throw file_error(path, "the file is empty");
  if (start.starts_with("version https://git-lfs"))
    throw file_error(path, "is a Git LFS pointer, not the model itself");
  if (start.starts_with("\x80\x02"))
    throw file_error(path, "is in the format of PyTorch before 1.6; save it again with a newer one");
  // An ONNX file is a protocol buffer that opens with its version and, as a rule, its producer's name.
  if (start.size() > 2 && start[0] == '\x08' && start[2] == '\x12')
    throw file_error(path, "is an ONNX model, such as UVR's MDX-Net, which is not supported");
  throw file_error(path,
                   "is not a model: expected a PyTorch checkpoint, a safetensors file or a Core ML bundle");
}

}  // namespace unbraid
