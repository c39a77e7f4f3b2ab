// SPIR-V as a sequence of instructions.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "spirv/unified1/spirv.hpp11"

namespace heddle::spirv {

// The versions are 1.0 up to this.
inline constexpr int kLatestMinorVersion = 4;

struct Instruction {
  spv::Op op = spv::Op::OpNop;
  uint32_t type = 0;  // Both zero where the instruction has none.
  uint32_t result = 0;
  std::span<const uint32_t> operands;  // Those after the type and the result.

  // Past the end, zero, which is never an id.
  uint32_t operator[](size_t index) const { return index < operands.size() ? operands[index] : 0; }
  std::span<const uint32_t> From(size_t index) const { return operands.subspan(std::min(index, operands.size())); }
  std::string StringAt(size_t index) const;
};

// Whether the bytes start with SPIR-V's magic number, in either byte order.
bool IsSpirv(std::string_view bytes);

class Binary {
 public:
  // Checks the header and the length of each instruction, and nothing deeper.
  static absl::StatusOr<Binary> Parse(std::string_view bytes);

  Binary(Binary&&) = default;

  const std::vector<Instruction>& instructions() const { return instructions_; }

  // The module with another default for a specialisation constant. NotFound if it has none with that SpecId;
  // InvalidArgument if the value has the wrong size, which for a Boolean is one byte.
  absl::StatusOr<std::string> Specialised(uint32_t spec_id, std::string_view value) const;

 private:
  Binary() = default;

  const Instruction* Definition(uint32_t id) const;

  std::vector<uint32_t> words_;
  std::vector<Instruction> instructions_;  // These point into words_.
};

}  // namespace heddle::spirv
