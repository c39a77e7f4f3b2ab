// Each *_fuzzer.cc feeds arbitrary bytes to one parser. It must neither crash nor break the promises that are checked.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace heddle {

void FuzzOne(std::string_view input);

inline void Require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace heddle
