#include "isa_backend/gen/sim/options.h"

#include <cstdio>

#include "absl/strings/str_format.h"

namespace heddle::gen::sim {

void Options::LogToStandardError(std::string_view line) { absl::FPrintF(stderr, "heddle-sim: %s\n", line); }

}  // namespace heddle::gen::sim
