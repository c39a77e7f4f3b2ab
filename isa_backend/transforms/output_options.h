#pragma once

#include <cstdint>

namespace heddle::transforms {

// What KernelCode::image holds. Where the device takes assembly, the first two are the same.
enum class Output : uint8_t { kCode, kAssembly, kLlvm };

// The options that every back end has.
struct OutputOptions {
  Output output = Output::kCode;
  bool print_stages = false;  // To standard error.
};

}  // namespace heddle::transforms
