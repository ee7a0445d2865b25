#include "dsp/base/version.h"

namespace unbraid {

std::string_view version() {
  return UNBRAID_VERSION;
}

}  // namespace unbraid
