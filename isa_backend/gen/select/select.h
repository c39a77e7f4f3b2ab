#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "isa_backend/gen/lowering/lower.h"
#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::select {

struct Selection {
  machine::Program program;
  uint32_t local_id_dimensions = 0;
  uint32_t inputs_end = 0;  // In bytes of the register file.
};

// Translates a lowered kernel for threads of `width` lanes, which is at most its grid's. The IR does not change.
absl::StatusOr<Selection> Select(const lowering::LoweredKernel& kernel, const hw::Generation& generation,
                                 unsigned width);

}  // namespace heddle::gen::select
