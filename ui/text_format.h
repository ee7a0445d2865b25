#pragma once

#include <QString>
#include <cstdint>
#include <filesystem>
#include <string_view>

#include "dsp/mix/presets.h"

class QUrl;

namespace unbraid {

QString to_qt(std::string_view utf8);
QString path_text(const std::filesystem::path& path);
std::filesystem::path to_path(const QString& text);
/// Of a local file's URL.
std::filesystem::path to_dropped_path(const QUrl& url);
/// With the home folder as "~", except on Windows, where nobody writes it so.
QString short_path_text(const std::filesystem::path& path);

/// A rough length of time: "40 s", "3 min".
QString duration_text(double seconds);
/// "+2", "−0.5" or "0".
QString signed_text(double value);
QString bytes_text(std::int64_t bytes);

/// A stem's name as a title, translated if it is one of the usual ones. The stem with no name is the mix.
QString stem_label(std::string_view stem);
QString preset_label(const MixPreset& preset);
/// A message of the engine's as a sentence.
QString sentence(const QString& message);
/// For a tooltip, which would otherwise take a user's text for markup.
QString plain_tooltip(const QString& text);

}  // namespace unbraid
