#pragma once

#include "clang/Lex/Preprocessor.h"

namespace heddle::frontend {

// Watches tokens for the outputs of inline PTX, such as "=f". Clang's SPIR target does not know that those letters name
// registers, so each gets "r" as a second choice, which LLVM then never takes.
class PtxConstraints {
 public:
  explicit PtxConstraints(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {}

  void operator()(const clang::Token& token);

 private:
  clang::Preprocessor& preprocessor_;
  bool in_assembly_ = false;
};

}  // namespace heddle::frontend
