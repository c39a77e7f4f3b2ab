#pragma once

#include "isa_backend/gen/machine/program.h"

namespace heddle::gen::machine {

// Removes the operations that no effect or branch depends on. Selection leaves many: it emits every value, and each
// user then takes either that or what it can fold in.
void RemoveDeadCode(Program& program);

}  // namespace heddle::gen::machine
