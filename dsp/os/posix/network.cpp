#include "dsp/os/network.h"

#include "dsp/os/file_status.h"

namespace unbraid {

std::optional<std::string> system_proxy(const std::string& /*url*/) {
  return std::nullopt;
}

std::optional<std::filesystem::path> certificate_file() {
#ifdef __linux__
  // Those of Debian and Arch, Fedora, and openSUSE.
  for (const char* path : {"/etc/ssl/certs/ca-certificates.crt",
                           "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/ca-bundle.pem"}) {
    if (file_id(path)) return path;
  }
#endif
  return std::nullopt;
}

}  // namespace unbraid
