#include "app/desktop/window/export_warnings.h"

#include <QCoreApplication>
#include <QStringList>

#include "app/engine/export/output_form.h"
#include "ui/text_format.h"

namespace unbraid {
namespace {

struct ExportWarnings {
  Q_DECLARE_TR_FUNCTIONS(ExportWarnings)
};

}  // namespace

QString silence_warning(const ExportOptions& options, const Arrangement& arrangement, const StemLayout& stems,
                        const std::vector<std::filesystem::path>& names) {
  const std::vector<Strip> strips = arrangement.strips_for(stems);
  const auto is_silent = [&](int leaf) {
    return strips[leaf].gain_db <= kMinGainDb || !arrangement.is_heard(stems.leaf(leaf).id, stems);
  };
  const std::vector<Part> parts = export_parts(options, stems);
  QStringList silent;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    if (!parts[index].stems.empty() && std::ranges::all_of(parts[index].stems, is_silent))
      silent << path_text(names.at(index).filename());
  }
  if (silent.isEmpty()) return {};
  return ExportWarnings::tr("The mixer silences all of %1. Untick “With the mixer” to write the sound.")
      .arg(silent.join(", "));
}

QString video_sound_note(const ExportOptions& options, const Origin& origin) {
  if (!options.keep_video) return {};
  const OutputForm form = output_form(options, origin);
  if (!form.picture)
    return ExportWarnings::tr("A video's sound takes its container's format, such as AAC in MP4.");
  if (form.encoding.format == options.format) return {};
  const QString format =
      form.encoding.format == AudioFormat::m4a ? "AAC" : to_qt(name_of(form.encoding.format)).toUpper();
  return ExportWarnings::tr("The sound of this .%1 video will be %2.").arg(to_qt(form.extension), format);
}

}  // namespace unbraid
