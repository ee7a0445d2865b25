#include "dsp/io/md5.h"

extern "C" {
#include <libavutil/md5.h>
}

#include <array>

#include "dsp/base/content_hash.h"

namespace unbraid {

std::string md5_of(std::string_view bytes) {
  std::array<unsigned char, 16> digest{};
  av_md5_sum(digest.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return to_hex(digest);
}

}  // namespace unbraid
