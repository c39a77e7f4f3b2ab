// The compact form replaces common groups of fields with indices into tables that the hardware holds.
#pragma once

#include <cstdint>
#include <optional>

#include "isa_backend/gen/isa/layout.h"

namespace heddle::gen {

// The compact form that expands to exactly `full`, if there is one.
std::optional<uint64_t> Compact(const Layout& layout, Bits full);
Bits Expand(const Layout& layout, uint64_t compact);

}  // namespace heddle::gen
