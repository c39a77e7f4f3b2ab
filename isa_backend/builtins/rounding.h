#pragma once

namespace heddle::builtins {

enum class Rounding { kToNearestEven, kTowardZero, kUp, kDown };

}  // namespace heddle::builtins
