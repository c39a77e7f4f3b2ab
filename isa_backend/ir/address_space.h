#pragma once

namespace heddle::ir {

// SPIR's numbering, which the IR keeps until a back end retargets it.
enum AddressSpace : unsigned { kPrivate = 0, kGlobal = 1, kConstant = 2, kLocal = 3, kGeneric = 4 };

}  // namespace heddle::ir
