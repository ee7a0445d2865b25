#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace unbraid::voices {

constexpr int kVectorFormatVersion = 1;

/// A voice as numbers, and the encoder that made them.
struct StyleVector {
  std::string encoder;
  std::string encoder_hash;
  std::vector<float> values;

  bool operator==(const StyleVector&) const = default;
};

/// Throws unless that encoder made the vector.
void require_encoder(const StyleVector& vector, const std::string& name, const std::string& hash);

/// The cosine of the two, from -1 to 1. Throws if two encoders made them.
double similarity(const StyleVector& first, const StyleVector& second);

/// A NumPy file of float32 [1, values]. A comment in its header, which NumPy passes over, names the encoder.
void save_vector(const std::filesystem::path& file, const StyleVector& vector);
/// Reads only what save_vector() wrote, since no other file says which encoder made it.
StyleVector load_vector(const std::filesystem::path& file);

}  // namespace unbraid::voices
