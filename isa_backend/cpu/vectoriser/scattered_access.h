#pragma once

#include "isa_backend/cpu/vectoriser/record_access.h"

namespace heddle::cpu {

// Works for any addresses. Returns a vector for each field that is loaded.
Values AccessScattered(const RecordAccess& access);

}  // namespace heddle::cpu
