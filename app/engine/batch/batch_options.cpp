#include "app/engine/batch/batch_options.h"

#include "dsp/base/error.h"

namespace unbraid {

void BatchOptions::validate() const {
  separation.validate();
  arrangement.validate();
  output.validate();
  const auto refuse = [](const char* why) { throw Error(why, Error::Kind::usage); };
  if (shard.index < 1 || shard.index > shard.count) refuse("a shard is I/N, with I from 1 to N");
  if (!(start >= 0)) refuse("the start cannot be negative");
  if (end && !(*end > start)) refuse("the end must come after the start");
  if (output.keep_video && (start > 0 || end || arrangement.speed != 1)) {
    refuse("the picture is copied as it is, so it cannot be kept with a start, an end or another speed");
  }
}

}  // namespace unbraid
