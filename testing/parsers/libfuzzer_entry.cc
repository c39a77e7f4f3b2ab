#include <cstddef>
#include <cstdint>

#include "testing/parsers/fuzzer.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  heddle::FuzzOne({reinterpret_cast<const char*>(data), size});
  return 0;
}
