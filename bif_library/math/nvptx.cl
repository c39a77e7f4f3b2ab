// What NVIDIA GPUs use in place of the function whose name follows __nvptx_. testing/nvidia measures the error of
// those that have a limit.
#include "bif_library/math/floating.h"

#define INSTRUCTION(name, intrinsic) float name(float) __asm__("llvm.nvvm." intrinsic)
INSTRUCTION(Exp2, "ex2.approx.f32");
INSTRUCTION(Exp2Flushing, "ex2.approx.ftz.f32");
INSTRUCTION(Log2, "lg2.approx.f");
INSTRUCTION(Rsqrt, "rsqrt.approx.f");
INSTRUCTION(RsqrtFlushing, "rsqrt.approx.ftz.f");
INSTRUCTION(SqrtFlushing, "sqrt.approx.ftz.f");
INSTRUCTION(ReciprocalFlushing, "rcp.approx.ftz.f");
INSTRUCTION(Sin, "sin.approx.ftz.f");
INSTRUCTION(Cos, "cos.approx.ftz.f");

BUILTIN float __nvptx_exp2(float x) { return Exp2(x); }
BUILTIN float __nvptx_rsqrt(float x) { return Rsqrt(x); }

// Beyond the range of n, what is left of x makes the result overflow or underflow.
BUILTIN float __nvptx_exp(float x) {
  const Rounded n = RoundProduct(fmin(fmax(x, (1 - BIAS) * M_LN2_F), BIAS * M_LN2_F), M_LOG2E_F);
  const float rest = fma(x, (float)(M_LOG2E - (double)M_LOG2E_F), fma(x, M_LOG2E_F, -n.value));
  return Exp2Flushing(rest) * PowerOfTwo(n.integer);
}

BUILTIN float __nvptx_native_exp2(float x) { return Exp2Flushing(x); }
BUILTIN float __nvptx_native_exp(float x) { return Exp2Flushing(x * M_LOG2E_F); }
BUILTIN float __nvptx_native_exp10(float x) { return Exp2Flushing(x * (float)(M_LN10 / M_LN2)); }
BUILTIN float __nvptx_native_log2(float x) { return Log2(x); }
BUILTIN float __nvptx_native_log(float x) { return Log2(x) * M_LN2_F; }
BUILTIN float __nvptx_native_log10(float x) { return Log2(x) * (float)(M_LN2 / M_LN10); }
BUILTIN float __nvptx_native_powr(float x, float y) { return Exp2(y * Log2(x)); }
BUILTIN float __nvptx_native_sqrt(float x) { return SqrtFlushing(x); }
BUILTIN float __nvptx_native_rsqrt(float x) { return RsqrtFlushing(x); }
BUILTIN float __nvptx_native_recip(float x) { return ReciprocalFlushing(x); }
BUILTIN float __nvptx_native_divide(float x, float y) { return x * ReciprocalFlushing(y); }
BUILTIN float __nvptx_native_sin(float x) { return Sin(x); }
BUILTIN float __nvptx_native_cos(float x) { return Cos(x); }
BUILTIN float __nvptx_native_tan(float x) { return Sin(x) * ReciprocalFlushing(Cos(x)); }
