#include "isa_backend/gen/sim/command_registers.h"

#include "absl/strings/str_format.h"
#include "platform/os/clock.h"

namespace heddle::gen::sim {

uint64_t Timestamp(const hw::Product& product) {
  return static_cast<unsigned __int128>(os::NowNanoseconds()) * product.timestamp_hz / 1'000'000'000;
}

absl::StatusOr<uint32_t> CommandRegisters::Read(uint32_t offset) const {
  if (const uint32_t pair = offset & ~4U; pair == hw::kTimestampRegister || pair == hw::kContextTimestampRegister) {
    return static_cast<uint32_t>(Timestamp(product_) >> (offset == pair ? 0 : 32));
  }
  if (const auto written = values_.find(offset); written != values_.end()) return written->second;
  return absl::UnimplementedError(absl::StrFormat("register %#x is not modelled", offset));
}

absl::Status CommandRegisters::Calculate(std::span<const uint32_t> instructions) {
  using enum hw::MathInstruction::Operation;
  using Math = hw::MathInstruction;
  const auto offset_of = [](uint32_t general) { return hw::kGeneralPurposeRegisters + 8 * general; };
  uint64_t a = 0, b = 0, result = 0;
  for (const uint32_t& dword : instructions) {
    const auto [operation, to, from] = hw::Unpack<Math>(*product_.generation, {&dword, 1});
    if (operation == kLoad && (to == Math::kA || to == Math::kB) && from < Math::kGeneralRegisters) {
      const uint64_t high = values_[offset_of(from) + 4];
      (to == Math::kA ? a : b) = high << 32 | values_[offset_of(from)];
    } else if (operation == kStore && to < Math::kGeneralRegisters && from == Math::kResult) {
      Write(offset_of(to), result);
      Write(offset_of(to) + 4, result >> 32);
    } else if (operation == kAnd || operation == kOr) {
      result = operation == kAnd ? a & b : a | b;
    } else {
      return absl::UnimplementedError(absl::StrFormat("ALU instruction %#x is not modelled", dword));
    }
  }
  return absl::OkStatus();
}

}  // namespace heddle::gen::sim
