// What the back ends tell heddlec --explain. Only then does a module have line tables, and only then is a remark made.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "llvm/ADT/Twine.h"
#include "llvm/IR/Module.h"

namespace heddle::ir {

// The pass name of these remarks among LLVM's diagnostics.
inline constexpr char kRemarkPass[] = "heddle";

inline bool WantsRemarks(const llvm::Module& module) { return !module.debug_compile_units().empty(); }

// The instruction's own line, or else that of one nearby in the data flow. Null if none has any.
const llvm::DILocation* SourceOf(const llvm::Instruction& instruction);

// About a line of the kernel, or with no location about all of it.
void Remark(const llvm::Function& kernel, const llvm::DILocation* location, const llvm::Twine& text);
void Remark(const llvm::Instruction& instruction, const llvm::Twine& text);

// Such as "local load".
std::string DescribeAccess(const llvm::Instruction& access);

// The words that all back ends use for the addresses of an access. `step` is the distance between lanes, if known.
inline constexpr char kOneAddress[] = "one address for all lanes";
inline const char* GatherOrScatter(bool is_store) { return is_store ? "scatter" : "gather"; }
std::string DescribeStep(std::optional<int64_t> step);

}  // namespace heddle::ir
