// The builtins that work on one work-item's values, each with the same function on the host.
#pragma once

#include <span>

#include "tools/bench/numbers.h"

namespace heddle::bench {

struct Operands {
  const NumberType& type;
  Number x;
  Number y;
  Number z;
};

struct Builtin {
  const char* name;
  // OpenCL C in x, y and z of type T. TN(4) is the vector type, and CONVERT(_sat) the conversion to T.
  const char* expression;
  Number (*reference)(const Operands&);
  // For floating-point types: the error allowed, in epsilons of the result or of `floor`, and the operands' range.
  Number error = 16;
  Number floor = 0;
  Number low = 0.01;
  Number high = 8;
};

std::span<const Builtin> FloatingPointBuiltins();
// Those that only take float.
std::span<const Builtin> SinglePrecisionBuiltins();
std::span<const Builtin> IntegerBuiltins();
// Those that only take 32-bit integers.
std::span<const Builtin> WordBuiltins();

}  // namespace heddle::bench
