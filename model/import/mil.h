#pragma once

#include <filesystem>
#include <optional>

#include "dsp/os/file.h"
#include "model/weights/named_tensors.h"

// Core ML's compiled bundles: a program in the text of its Model Intermediate Language, and a file of
// weights. The program is read to find which constant is which weight, and is never run.

namespace unbraid {

/// A constant of a float type.
struct MilConstant {
  Shape shape;
  FloatType type;
  std::optional<Index> blob;  // where its record is in the weight file
  std::vector<float> values;  // if it has no blob
};

struct MilOperation {
  std::string kind;
  std::map<std::string, std::string, std::less<>> arguments;  // the name of the value that each is given

  /// Empty if it has none of that name.
  std::string argument(std::string_view name) const;
};

struct MilProgram {
  std::map<std::string, MilConstant, std::less<>> constants;
  std::vector<MilOperation> operations;  // in order, without the constants
};

/// A failure names the line.
MilProgram parse_mil(std::string_view text);

/// An export turns the dots of a PyTorch name into underscores. This turns them back, except within `words`.
std::string dotted_name(std::string name, std::initializer_list<std::string_view> words);

class MilBundle {
 public:
  /// `folder` is a `.mlmodelc`.
  explicit MilBundle(const std::filesystem::path& folder);

  const MilProgram& program() const { return program_; }

  /// A failure gives the cause, and leaves it to the caller to name the bundle.
  StoredTensor read(std::string_view name);

 private:
  MilProgram program_;
  File weights_;
  Index values_read_ = 0;
};

}  // namespace unbraid
