#pragma once

#include <string>

#include "tools/bench/results.h"

namespace heddle::bench {

// One page that loads nothing and has no script.
std::string HtmlReport(const Results& results);

}  // namespace heddle::bench
