#pragma once

#include <cstdint>
#include <optional>

#include "gpu_hw/generation.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/abi/kernel_abi.h"

namespace heddle::gen::lowering {

// Fills in the surfaces and the samplers of `result`.
class Bindings {
 public:
  Bindings(const hw::Generation& generation, const KernelAbi& abi, bool for_intel_driver, GenKernel& result);

  // The surface's index in the binding table, unless that is full or the driver cannot bind it.
  std::optional<uint8_t> Bind(const GenSurface& surface);
  // Likewise in the sampler table.
  std::optional<uint8_t> BindSampler(GenSampler sampler);

 private:
  bool IntelDriverBinds(const GenSurface& surface) const;

  const hw::Generation& generation_;
  const KernelAbi& abi_;
  bool for_intel_driver_;
  GenKernel& result_;
};

}  // namespace heddle::gen::lowering
