#pragma once

#include <string>

namespace heddle::os {

// The linker's hash of the library or program that this code is part of. Empty if it was linked without one.
std::string OwnBuildId();

}  // namespace heddle::os
