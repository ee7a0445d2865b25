#include "app/engine/batch/batch_options.h"

#include "dsp/base/error.h"

namespace unbraid {

void BatchOptions::validate() const {
  separation.validate();
  arrangement.validate();
  output.validate();
  const auto refuse = [](const char* why) { throw Error(why, Error::Kind::usage); };
  if (shard.index < 1 || shard.index > shard.count) refuse("a shard is I/N, with I from 1 to N");
  excerpt.validate();
  if (output.keep_video && (!excerpt.is_whole() || arrangement.speed != 1)) {
    refuse("the picture is copied as it is, so it cannot be kept with a start, an end or another speed");
  }
}

}  // namespace unbraid
