#pragma once

#include "isa_backend/cpu/vectoriser/record_access.h"

namespace heddle::cpu {

// Whether GatherWords can do this load of a single field.
bool CanGatherWords(const RecordAccess& access);

// Loads an element of up to 32 bits for each lane by way of the aligned word that holds it.
llvm::Value* GatherWords(const RecordAccess& access);

}  // namespace heddle::cpu
