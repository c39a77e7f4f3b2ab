#pragma once

namespace heddle {

inline constexpr char kVersion[] = "0.2";

}  // namespace heddle
