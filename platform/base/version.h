#pragma once

namespace heddle {

inline constexpr char kVersion[] = "0.1";

}  // namespace heddle
