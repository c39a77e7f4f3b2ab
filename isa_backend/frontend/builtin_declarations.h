#pragma once

#include "clang/Basic/LangOptions.h"
#include "clang/Sema/ExternalSemaSource.h"
#include "isa_backend/abi/target_info.h"

namespace heddle::frontend {

// Declares each builtin function when its name is first looked up, so that a program pays only for those that it uses.
// Most come from clang's table. `target` and `language` must outlive the result.
llvm::IntrusiveRefCntPtr<clang::ExternalSemaSource> CreateBuiltinDeclarations(const TargetInfo& target,
                                                                              clang::LangOptions& language);

}  // namespace heddle::frontend
