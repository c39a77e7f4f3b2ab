#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "isa_backend/abi/cpu_entry.h"
#include "platform/os/mapping.h"

namespace heddle::cpu {

// Holds nothing of LLVM's, so it can be used and destroyed while the host runs its exit handlers.
struct LoadedObject {
  os::Mapping pages;
  CpuEntry entry = nullptr;
};

// Links a relocatable ELF object as cpu_entry.h describes it.
absl::StatusOr<LoadedObject> LoadObject(std::string_view image);

}  // namespace heddle::cpu
