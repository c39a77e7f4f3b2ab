// What a launch's threads read: their payloads, surfaces and samplers, and the descriptor that leads to those.
#pragma once

#include <cstdint>

#include "absl/status/statusor.h"
#include "gpu_hw/commands.h"
#include "ocl_api/devices/gen/batch_writer.h"
#include "ocl_api/hal/work.h"

namespace heddle::intel {

// Of the buffer that payloads pass through: enough for the largest.
inline constexpr uint16_t kUrbEntryRegisters = 0x400;

// Which of a launch's surfaces over compressed objects have compression on.
enum class CompressedSurfaces : uint8_t { kNone, kAll, kFirstArgument, kSecondArgument };

// What the commands need to know of the state.
struct Dispatch {
  hw::GpgpuWalker walker;
  hw::MediaInterfaceDescriptorLoad descriptor_load;
};

absl::StatusOr<Dispatch> WriteState(BatchWriter& out, const hal::Launch& launch, CompressedSurfaces compressed);

}  // namespace heddle::intel
