#pragma once

#include <string>

#include "tools/bench/results.h"

namespace heddle::bench {

// Operations a second against operations for each byte, as inline SVG. Each device has a roof, from the rows of its
// peaks, and a point for each row that counts both. Empty if no device has a roof.
std::string Roofline(const Results& results);

}  // namespace heddle::bench
