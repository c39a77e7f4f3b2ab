#pragma once

#include "isa_backend/cpu/vectoriser/record_access.h"

namespace heddle::cpu {

// Whether the records would be close enough together for whole-vector accesses and shuffles to pay.
bool IsDense(const RecordAccess& access);

// The step of the addresses must hold. Returns a vector for each field that is loaded.
Values AccessDensely(const RecordAccess& access);

}  // namespace heddle::cpu
