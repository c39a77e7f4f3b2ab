// Where a kernel's memory objects are: its constants, its private variables, and the surfaces of its buffers.
#pragma once

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/abi/kernel_abi.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/GlobalVariable.h"

namespace heddle::gen::lowering {

// Fills in the surfaces, the samplers, the constants and the pushed dwords of `result`.
class Objects {
 public:
  Objects(const hw::Generation& generation, const KernelAbi& abi, bool for_intel_driver, GenKernel& result);

  // Lays out the program-scope variables that the kernel can reach.
  absl::Status LayOutConstants(llvm::Function& kernel);
  uint32_t OffsetOf(const llvm::GlobalVariable& constant) const { return constants_.lookup(&constant); }

  // The surface's index in the binding table, unless that is full or the driver cannot bind it.
  std::optional<uint8_t> Bind(const GenSurface& surface);
  // Likewise in the sampler table.
  std::optional<uint8_t> BindSampler(GenSampler sampler);

  // Replaces the address of each object with integer arithmetic. Returns the size of a work-item's private memory.
  uint64_t PlaceObjects(llvm::Function& kernel);

  // Has the dwords of the argument block that the kernel still reads pushed to registers, or loads them if they are
  // many.
  void PushArguments(llvm::Function& kernel);

 private:
  bool IntelDriverBinds(const GenSurface& surface) const;
  std::vector<uint32_t> PushedTogether(uint32_t index) const;
  absl::StatusOr<uint32_t> Include(const llvm::GlobalVariable& constant);

  const hw::Generation& generation_;
  const KernelAbi& abi_;
  bool for_intel_driver_;
  GenKernel& result_;
  llvm::MapVector<const llvm::GlobalVariable*, uint32_t> constants_;
};

}  // namespace heddle::gen::lowering
