// The operations that reductions and scans apply to a T. Callers pass a literal, so each switch folds away.
#pragma once

#include "bif_library/library.h"

typedef enum { kAdd, kMultiply, kMin, kMax, kAnd, kOr, kXor } Operation;

HELPER T Combine(Operation operation, T a, T b) {
#if IS_FLOATING
  return operation == kAdd ? a + b : operation == kMultiply ? a * b : operation == kMin ? fmin(a, b) : fmax(a, b);
#else
  switch (operation) {
    case kAdd:
      return (U)a + (U)b;
    case kMultiply:
      return (ulong)a * (ulong)b;
    case kMin:
      return b < a ? b : a;
    case kMax:
      return a < b ? b : a;
    case kAnd:
      return a & b;
    case kOr:
      return a | b;
    case kXor:
      return a ^ b;
  }
#endif
}

HELPER T Identity(Operation operation) {
  switch (operation) {
    case kMultiply:
      return 1;
    case kMin:
      return T_MAX;
    case kMax:
      return T_MIN;
    case kAnd:
      return -1;
    default:
      return 0;
  }
}
