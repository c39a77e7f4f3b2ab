// Runs Intel's assembler and compiler, as outside judges of our encodings.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "gpu_hw/generation.h"

namespace heddle::gen {

// One line for each instruction, with single spaces, no comments or padding, and branch targets as byte offsets.
absl::StatusOr<std::vector<std::string>> IgaDisassemble(const hw::Generation& generation,
                                                        std::span<const std::byte> code);
absl::StatusOr<std::vector<std::byte>> IgaAssemble(const hw::Generation& generation, std::string_view text);

// Of Gen7 instructions in their full form: one line for each, with single spaces.
absl::StatusOr<std::vector<std::string>> Gen4Disassemble(std::span<const std::byte> code);

// Each instruction that Mesa compiles for the shaders of testing/intel_sim.
absl::StatusOr<std::vector<std::vector<std::byte>>> CrocusCompile(std::string_view device);

// The code of each kernel in an OpenCL C file.
absl::StatusOr<std::vector<std::vector<std::byte>>> OclocCompile(std::string_view device, const std::string& path);

}  // namespace heddle::gen
