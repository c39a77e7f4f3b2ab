#pragma once

#include "isa_backend/cpu/vectoriser/record_access.h"

namespace heddle::cpu {

// An address for every lane: inactive ones get the dummy's.
Values SafeAddresses(VectorBuilder& builder, LaneAddresses& addresses, unsigned part, llvm::Value* mask,
                     int64_t displacement = 0);

// Works for any addresses. Returns a vector for each field that is loaded.
Values AccessScattered(const RecordAccess& access);

}  // namespace heddle::cpu
