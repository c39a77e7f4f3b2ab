// Immediates as Intel's assembler writes them, without the type suffix. Printing and then parsing gives the same bits.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "isa_backend/gen/isa/operand.h"

namespace heddle::gen {

std::string PrintImmediate(Type type, uint64_t bits);
// Empty if `text` is no number or does not fit the type. Hexadecimal gives the bits of a float.
std::optional<uint64_t> ParseImmediate(Type type, std::string_view text);

}  // namespace heddle::gen
