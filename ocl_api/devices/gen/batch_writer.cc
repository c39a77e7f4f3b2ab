#include "ocl_api/devices/gen/batch_writer.h"

#include <utility>

#include "gpu_hw/memory_commands.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::intel {

BatchWriter::BatchWriter(const Gpu& gpu, const Gpu::Object& object, Relocations& relocations)
    : gpu_(gpu), generation_(*gpu.product().generation), object_(object), relocations_(relocations) {
  relocations_.clear();
}

uint32_t BatchWriter::Reserve(uint32_t bytes) {
  if (state_end_ + bytes <= kBatchBytes) return std::exchange(state_end_, RoundUp(state_end_ + bytes, kStateAlignment));
  status_.Update(absl::ResourceExhaustedError("the kernel's arguments are too large"));
  return kBatchBytes / 2;
}

uint64_t BatchWriter::Translate(uint64_t address, uint32_t offset) {
  if (!generation_.needs_relocations) return address;
  const std::optional<Pinned> target = gpu_.ObjectAt(address);
  if (!target) return 0;
  if (!target->moves) return address;
  relocations_.push_back(target->RelocationAt(offset, 0));
  return address - target->address;
}

absl::StatusOr<uint32_t> BatchWriter::Finish() {
  Emit(hw::BatchBufferEnd());
  if (command_bytes_ % 8 != 0) Emit(hw::Noop());
  // An address shares its dword with flags, which the kernel is to keep.
  for (auto& relocation : relocations_) relocation.delta = *At<uint32_t>(relocation.offset);
  RETURN_IF_ERROR(status_);
  return command_bytes_;
}

}  // namespace heddle::intel
