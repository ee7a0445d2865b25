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

/// The same for the `text` of a document that was kept inside `file`.
nlohmann::ordered_json parse_document(const std::string& text, const std::filesystem::path& file,
                                      std::string_view kind, int newest);

/// The fields that every stored document starts with.
nlohmann::ordered_json new_document(std::string_view kind, int format_version);

/// As the fields "mixer", "speed", "edits" and so on. Reading throws an Error that names the field.
Arrangement read_arrangement(const nlohmann::ordered_json& document);
void write_arrangement(const Arrangement& arrangement, nlohmann::ordered_json& document);
/// The earliest version of a project or a queue whose readers lose nothing of it.
int earliest_version_for(const Arrangement& arrangement);

}  // namespace unbraid
