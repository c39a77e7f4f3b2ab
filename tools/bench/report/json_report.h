#pragma once

#include <string>

#include "tools/bench/results.h"

namespace heddle::bench {

std::string JsonReport(const Results& results);

}  // namespace heddle::bench
