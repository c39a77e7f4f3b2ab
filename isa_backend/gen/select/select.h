#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "isa_backend/gen/lowering/lower.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::select {

// What each instruction of the IR became. Kept only for remarks.
struct Origins {
  std::vector<std::pair<const llvm::Instruction*, machine::Op>> ops;
  std::vector<const llvm::Instruction*> variables;
};

struct Selection {
  machine::Program program;
  Origins origins;
  uint32_t local_id_dimensions = 0;
  uint32_t inputs_end = 0;  // In bytes of the register file.
};

// Translates a lowered kernel for threads of `width` lanes, which is at most its grid's. The IR does not change.
absl::StatusOr<Selection> Select(const lowering::LoweredKernel& kernel, const hw::Generation& generation,
                                 unsigned width);

}  // namespace heddle::gen::select
