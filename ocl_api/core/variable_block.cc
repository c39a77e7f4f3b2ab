#include "ocl_api/core/variable_block.h"

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "isa_backend/abi/implicit_arguments.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::ocl {
namespace {

constexpr uint64_t kZerosAtOnce = uint64_t{1} << 20;

uint64_t StartIn(const hal::Memory& memory) { return RoundUp(memory.address(), kProgramVariablesAlignment); }

}  // namespace

absl::Status VariableBlock::Initialise(hal::Memory& memory) const {
  std::string initial = variables_.initial_bytes;
  for (const uint64_t offset : variables_.pointers) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, &initial[offset], sizeof pointer);
    pointer += StartIn(memory);
    std::memcpy(&initial[offset], &pointer, sizeof pointer);
  }
  const uint64_t start = StartIn(memory) - memory.address();
  if (!initial.empty()) RETURN_IF_ERROR(memory.Write(start, std::as_bytes(std::span(initial))));

  const std::vector<std::byte> zeros(std::min(variables_.bytes - initial.size(), kZerosAtOnce));
  for (uint64_t done = initial.size(); done < variables_.bytes; done += zeros.size()) {
    RETURN_IF_ERROR(
        memory.Write(start + done, std::span(zeros).first(std::min(zeros.size(), variables_.bytes - done))));
  }
  return absl::OkStatus();
}

absl::StatusOr<uint64_t> VariableBlock::Address() {
  const std::lock_guard lock(mutex_);
  if (!memory_) {
    ASSIGN_OR_RETURN(std::unique_ptr<hal::Memory> memory,
                     device_.AllocateImmovable(variables_.bytes + kProgramVariablesAlignment));
    RETURN_IF_ERROR(Initialise(*memory));
    memory_ = std::move(memory);
  }
  return StartIn(*memory_);
}

}  // namespace heddle::ocl
