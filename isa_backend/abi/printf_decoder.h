#pragma once

#include <span>
#include <string>
#include <string_view>

namespace heddle {

// Formats the records of a printf buffer, which start after its header. The bytes come from a kernel and are not
// trusted: decoding stops at a broken record, and a conversion that does not suit its argument is printed as written.
std::string DecodePrintf(std::string_view records, std::span<const std::string> strings);

}  // namespace heddle
