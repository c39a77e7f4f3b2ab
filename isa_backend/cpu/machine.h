// LLVM's x86 code generator.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "isa_backend/abi/target_info.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

namespace heddle::cpu {

std::unique_ptr<llvm::TargetMachine> CreateMachine(const TargetInfo& target);

// LLVM would otherwise split 512-bit vectors on Intel's processors.
void PreferWidestVectors(llvm::Function& function);

// x86 treats SPIR's address spaces as one, so little else has to change.
void Retarget(llvm::Function& function, const llvm::TargetMachine& machine);

absl::StatusOr<std::string> EmitCode(llvm::Module& module, llvm::TargetMachine& machine, llvm::CodeGenFileType type);

}  // namespace heddle::cpu
