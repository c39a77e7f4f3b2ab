#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "absl/status/statusor.h"
#include "isa_backend/abi/program_binary.h"
#include "ocl_api/hal/device.h"

namespace heddle::ocl {

// The program-scope variables of one build of a program, on one device. Both arguments outlive it.
class VariableBlock {
 public:
  VariableBlock(hal::Device& device, const ProgramVariables& variables) : device_(device), variables_(variables) {}

  // Allocates and initialises the block at first use.
  absl::StatusOr<uint64_t> Address();

 private:
  absl::Status Initialise(hal::Memory& memory) const;

  hal::Device& device_;
  const ProgramVariables& variables_;
  std::mutex mutex_;
  std::unique_ptr<hal::Memory> memory_;
};

}  // namespace heddle::ocl
