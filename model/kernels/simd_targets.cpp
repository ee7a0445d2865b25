#include "model/kernels/simd_targets.h"

#include <hwy/targets.h>

namespace unbraid {

std::string simd_target() {
  return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front());
}

void for_each_simd_target(FunctionRef<void(const std::string&)> body) {
  struct Release {
    ~Release() { hwy::SetSupportedTargetsForTest(0); }
  } const release;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    body(hwy::TargetName(target));
  }
}

}  // namespace unbraid
