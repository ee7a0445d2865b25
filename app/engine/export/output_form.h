#pragma once

#include "app/engine/export/export.h"
#include "dsp/io/audio_writer.h"
#include "dsp/io/retiming.h"

// What an export's files are like, as far as is known before any audio is read.

namespace unbraid {

struct OutputForm {
  Encoding encoding;
  std::optional<PictureSource> picture;
  std::string extension;
};

OutputForm output_form(const ExportOptions& options, const Origin& origin);

/// How the files' time follows from the song's.
Retiming retiming_of(const ExportJob& job);

/// The origin's tags, true to the job's range, speed and pitch, and fit for its format. What had to be
/// dropped is in their notices.
Tags shared_tags(const ExportJob& job, const OutputForm& form, int rate);

/// With the part's title, any change of speed or pitch, and the model's name added.
Tags tags_for(const Part& part, const ExportJob& job, Tags shared);

}  // namespace unbraid
