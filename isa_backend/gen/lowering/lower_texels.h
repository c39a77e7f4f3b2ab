#pragma once

#include "absl/status/status.h"
#include "isa_backend/gen/lowering/bindings.h"
#include "isa_backend/transforms/pipeline.h"

namespace heddle::gen::lowering {

// Turns the calls to the library's texel functions into messages. A call stays as the alternative unless the hardware
// is known to take its image, and stays alone if its image or sampler is chosen at run time or finds the tables full.
// Intel's driver lays images out in its own way, so for it that is an error.
absl::Status LowerTexels(llvm::Function& kernel, const transforms::KernelRequest& request, bool for_intel_driver,
                         Bindings& bindings);

}  // namespace heddle::gen::lowering
