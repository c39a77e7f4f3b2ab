#pragma once

#include <vector>

#include "isa_backend/abi/kernel_abi.h"
#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/nvptx/layout.h"
#include "isa_backend/nvptx/survey.h"

namespace heddle::nvptx {

// The layouts that are worth a trial, at most kTunings of them. The first gives each work-item a thread and suits any
// kernel. It is the only one unless the global size is known.
std::vector<Layout> OfferLayouts(const Survey& survey, const KernelAbi& abi, const LaunchAssumptions& assumptions);

}  // namespace heddle::nvptx
