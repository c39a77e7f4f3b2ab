// The specification's common functions.
#include "bif_library/library.h"

BUILTIN T min(T x, T y) { return y < x ? y : x; }
BUILTIN T max(T x, T y) { return x < y ? y : x; }
BUILTIN T clamp(T x, T least, T greatest) { return fmin(fmax(x, least), greatest); }
BUILTIN T degrees(T radians) { return radians * (T)(180 / M_PI); }
BUILTIN T radians(T degrees) { return degrees * (T)(M_PI / 180); }
BUILTIN T mix(T x, T y, T a) { return x + (y - x) * a; }
BUILTIN T step(T edge, T x) { return x < edge ? 0 : 1; }
BUILTIN T sign(T x) { return x > 0 ? 1 : x < 0 ? -1 : x == 0 ? x : 0; }

BUILTIN T smoothstep(T edge0, T edge1, T x) {
  const T t = clamp((x - edge0) / (edge1 - edge0), (T)0, (T)1);
  return t * t * (3 - 2 * t);
}
