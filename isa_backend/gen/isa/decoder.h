#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"
#include "isa_backend/gen/isa/instruction.h"

namespace heddle::gen {

// The first instruction of `code`. It may still break the rules that Validate checks.
absl::StatusOr<Instruction> Decode(const hw::Generation& generation, std::span<const std::byte> code);

// Every instruction of `code`, without the zeros that pad its end. An error names the offset.
absl::StatusOr<std::vector<Instruction>> DecodeAll(const hw::Generation& generation, std::span<const std::byte> code);

}  // namespace heddle::gen
