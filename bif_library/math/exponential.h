// The cores of the exponential functions. Each polynomial is a minimax fit for relative error.
#pragma once

#include "bif_library/math/floating.h"

// Beyond this power of two, a result overflows or rounds to zero.
#define EXP2_LIMIT (BIAS + MANTISSA_BITS + 2)

// (e^r - 1 - r) / r^2, for |r| <= ln(2) / 2.
HELPER T ExpTail(T r) {
#if BITS == 32
  return POLYNOMIAL(r, 0x1.fffffep-2, 0x1.5554bp-3, 0x1.555718p-5, 0x1.1227c2p-7, 0x1.6b71b4p-10);
#else
  return POLYNOMIAL(r, 0x1p-1, 0x1.5555555555559p-3, 0x1.555555555554dp-5, 0x1.111111110f647p-7, 0x1.6c16c16c1aafbp-10,
                    0x1.a01a01b00d20bp-13, 0x1.a01a018e16fbap-16, 0x1.71ddf7ee87f5bp-19, 0x1.27e513112687bp-22,
                    0x1.af5f72a046de2p-26, 0x1.1f1aa20d3c751p-29);
#endif
}

// 2^r, for |r| <= 1/2.
HELPER T Exp2Near0(T r) {
#if BITS == 32
  return POLYNOMIAL(r, 1, 0x1.62e43p-1, 0x1.ebfbd8p-3, 0x1.c6af72p-5, 0x1.3b309p-7, 0x1.5f0e18p-10, 0x1.3fb658p-13);
#else
  return POLYNOMIAL(r, 1, 0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a6p-3, 0x1.c6b08d704a128p-5, 0x1.3b2ab6fb9fd45p-7,
                    0x1.5d87fe789f83ep-10, 0x1.4309130f8d3a9p-13, 0x1.ffcbfc62054c4p-17, 0x1.62bfc5eebbfffp-20,
                    0x1.b5252b91d129dp-24, 0x1.e61e1e90ec4ebp-28, 0x1.e9670f0facbacp-32);
#endif
}

HELPER T WithinMagnitude(T x, T limit) { return AtMost(AtLeast(x, -limit), limit); }
