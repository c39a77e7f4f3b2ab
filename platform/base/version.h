#pragma once

namespace heddle {

inline constexpr char kVersion[] = "0.3";

}  // namespace heddle
