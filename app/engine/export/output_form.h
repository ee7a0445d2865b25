#pragma once

#include "app/engine/export/export.h"
#include "dsp/io/audio_writer.h"

// What an export's files are like, as far as is known before any audio is read.

namespace unbraid {

struct OutputForm {
  Encoding encoding;
  std::optional<PictureSource> picture;
  std::string extension;
};

OutputForm output_form(const ExportOptions& options, const Origin& origin);

/// The origin's tags, with the part's title added, and tempo and key true to the arrangement.
Tags tags_for(const Part& part, const Origin& origin, const Arrangement& arrangement);

}  // namespace unbraid
