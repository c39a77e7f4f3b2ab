#pragma once

#include <cstdint>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "gpu_hw/commands.h"
#include "gpu_hw/product.h"

namespace heddle::gen::sim {

// The host's clock, in the product's ticks.
uint64_t Timestamp(const hw::Product& product);

// The registers that commands load and store. They hold what was written to them, and configure nothing.
class CommandRegisters {
 public:
  explicit CommandRegisters(const hw::Product& product) : product_(product) {}

  // Fails for a register that has not been written and is not modelled.
  absl::StatusOr<uint32_t> Read(uint32_t offset) const;
  void Write(uint32_t offset, uint32_t value) { values_[offset] = value; }

  // Runs the instructions of an MI_MATH on the general-purpose registers.
  absl::Status Calculate(std::span<const uint32_t> instructions);

 private:
  const hw::Product& product_;
  absl::flat_hash_map<uint32_t, uint32_t> values_ = {{hw::kL3QueueControlRegister, 0}};
};

}  // namespace heddle::gen::sim
