#pragma once

#include <filesystem>

#include "dsp/base/function_ref.h"
#include "model/weights/safetensors.h"

// PyTorch's checkpoints: a zip of one pickle, which describes the tensors, and the storages that they view.
// A failure gives the cause, and leaves it to the caller to name the file.

namespace unbraid {

struct TensorRecord {
  std::string storage;
  FloatType type;
  Index offset;  // this and the strides count values
  Shape shape;
  Shape strides;
};

/// By the keys of the dictionaries that lead to each, joined with dots.
using TensorRecords = std::map<std::string, TensorRecord>;

/// The float tensors that a checkpoint's pickle describes.
TensorRecords list_tensors(std::string_view pickle);

/// The records whose names start with `prefix`, without it.
TensorRecords records_under(const TensorRecords& records, std::string_view prefix);

/// A tensor's name without what DataParallel and torch.compile put before it.
std::string_view without_wrappers(std::string_view name);

/// A row-major copy of the values that `record` views in `storage`.
StoredTensor gather_tensor(const TensorRecord& record, std::string_view storage);

/// Picks the tensors that are wanted, and names them.
using ChooseRecords = FunctionRef<TensorRecords(const TensorRecords&)>;

/// A checkpoint as if it were a safetensors file. The chosen tensors are left in it until they are read. Only
/// one of Demucs's has metadata.
Safetensors open_checkpoint(const std::filesystem::path& path, ChooseRecords choose);

/// Reads the chosen tensors, and no others.
NamedTensors read_checkpoint(const std::filesystem::path& path, ChooseRecords choose);

}  // namespace unbraid
