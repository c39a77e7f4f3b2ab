#include "isa_backend/gen/sim/registers.h"

#include <algorithm>

namespace heddle::gen::sim {
namespace {

struct FileLayout {
  File file;
  uint32_t start;
  uint32_t register_bytes;
  uint32_t bytes;
};

constexpr FileLayout kFiles[] = {
    {File::kGeneral, 0, kRegisterBytes, kGeneralBytes},
    {File::kAccumulator, kAccumulatorAt, kRegisterBytes, kAccumulatorBytes},
    {File::kAddress, kAddressAt, kRegisterBytes, kRegisterBytes},
    {File::kFlag, kFlagAt, 4, 8},
    {File::kControl, kControlAt, 12, 12},
    {File::kChannelEnable, kChannelEnableAt, 4, 4},
    {File::kInstructionPointer, kInstructionPointerAt, 4, 4},
    {File::kState, kStateAt, 16, 16},
    {File::kNotification, kNotificationAt, 12, 12},
    {File::kTimestamp, kTimestampAt, 20, 20},
};

}  // namespace

absl::StatusOr<uint32_t> OffsetOf(const Operand& operand, uint32_t span) {
  const FileLayout* layout = std::ranges::find(kFiles, operand.file, &FileLayout::file);
  if (layout == std::end(kFiles)) return absl::UnimplementedError("an operand's register file is not modelled");
  // Only the index of local memory in sr0.1 and the dispatch masks in sr0.2 and sr0.3 are.
  if (operand.file == File::kState && operand.byte < 4) {
    return absl::UnimplementedError("a thread's place in the hardware is not modelled");
  }
  const uint32_t offset = operand.number * layout->register_bytes + operand.byte;
  if (offset + span > layout->bytes) return absl::OutOfRangeError("an operand reaches past its register file");
  return layout->start + offset;
}

}  // namespace heddle::gen::sim
