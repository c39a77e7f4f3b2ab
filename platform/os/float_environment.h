#pragma once

#include <xmmintrin.h>

#include <cfenv>

namespace heddle::os {

// Within its scope, SSE and AVX code rounds to nearest, keeps denormals and does not trap. The host's settings and
// exception flags come back afterwards. Costs a few cycles.
class DefaultVectorEnvironment {
 public:
  DefaultVectorEnvironment() : saved_(_mm_getcsr()) {
    if ((saved_ & ~_MM_EXCEPT_MASK) != _MM_MASK_MASK) _mm_setcsr(_MM_MASK_MASK);
  }
  ~DefaultVectorEnvironment() {
    if (_mm_getcsr() != saved_) _mm_setcsr(saved_);
  }
  DefaultVectorEnvironment(const DefaultVectorEnvironment&) = delete;
  DefaultVectorEnvironment& operator=(const DefaultVectorEnvironment&) = delete;

 private:
  unsigned saved_;
};

// The same for the x87 unit as well, whose rounding mode the C library reads when it folds or prints a number.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&saved_); }
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

 private:
  std::fenv_t saved_{};
};

}  // namespace heddle::os
