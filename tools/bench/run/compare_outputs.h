#pragma once

#include <optional>
#include <span>
#include <string>

#include "tools/bench/benchmark.h"

namespace heddle::bench {

// Describes the first difference that counts. A floating-point value may be off by `tolerance` times the sum of its own
// size and the mean size in its argument, which allows for cancellation. An integer may be off by `tolerance`.
std::optional<std::string> FindDifference(std::span<const Output> outputs, std::span<const Output> reference,
                                          double tolerance);

}  // namespace heddle::bench
