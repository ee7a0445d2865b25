#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>

#include "dsp/mix/arrangement.h"

// What the stored JSON documents have in common.

namespace unbraid {

/// A string, or an array of bytes for a name that is not UTF-8, which JSON could not otherwise hold.
nlohmann::ordered_json path_to_json(const std::filesystem::path& path);
std::filesystem::path path_from_json(const nlohmann::ordered_json& value);

/// Reads a stored document of the given kind, no larger than `max_bytes`. It accepts a byte order mark and
/// comments, and refuses a version above `newest` by name. Failures name the file.
nlohmann::ordered_json read_document(const std::filesystem::path& file, std::string_view kind, int newest,
                                     std::int64_t max_bytes);

/// The fields that every stored document starts with.
nlohmann::ordered_json new_document(std::string_view kind, int format_version);

/// As the fields "mixer", "speed", "semitones", "edits" and "singers". Reading throws an Error that names the
/// field.
Arrangement read_arrangement(const nlohmann::ordered_json& document);
void write_arrangement(const Arrangement& arrangement, nlohmann::ordered_json& document);

}  // namespace unbraid
