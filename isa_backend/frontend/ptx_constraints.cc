#include "isa_backend/frontend/ptx_constraints.h"

namespace heddle::frontend {

void PtxConstraints::operator()(const clang::Token& token) {
  if (token.isOneOf(clang::tok::kw_asm, clang::tok::semi)) in_assembly_ = token.is(clang::tok::kw_asm);
  if (!in_assembly_ || token.isNot(clang::tok::string_literal)) return;
  std::string quoted = preprocessor_.getSpelling(token);
  const llvm::StringRef constraint = llvm::StringRef(quoted).trim('"');
  const llvm::StringRef letter = constraint.ltrim("=+&");
  if (letter == constraint || !llvm::is_contained({"h", "l", "f", "d"}, letter)) return;
  quoted.insert(quoted.size() - 1, "r");
  preprocessor_.CreateString(quoted, const_cast<clang::Token&>(token), token.getLocation(), token.getLocation());
}

}  // namespace heddle::frontend
