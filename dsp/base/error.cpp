#include "dsp/base/error.h"

#include <cerrno>

#include "dsp/base/text.h"

namespace unbraid {

Error file_error(const std::filesystem::path& file, std::string_view cause, Error::Kind kind) {
  return Error(concat(printable(file.string()), ": ", cause), kind);
}

Error file_error(const std::filesystem::path& file, std::string_view action, std::error_code code) {
  bool full = code == std::errc::no_space_on_device;
#ifdef EDQUOT
  full |= code.value() == EDQUOT;
#endif
  return file_error(file, concat("cannot ", action, ": ", code.message()),
                    full ? Error::Kind::disk_full : Error::Kind::failed);
}

void throw_if_stopped(const std::stop_token& stop) {
  if (stop.stop_requested()) throw Error("cancelled", Error::Kind::cancelled);
}

}  // namespace unbraid
