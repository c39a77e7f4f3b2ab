#include "isa_backend/transforms/validate.h"

#include "llvm/IR/Verifier.h"
#include "llvm/Support/raw_ostream.h"

namespace heddle::transforms {

absl::Status Validate(const llvm::Function& function, llvm::StringRef stage, bool print) {
  if (print) llvm::errs() << "; After " << stage << "\n" << function;
  std::string problems;
  llvm::raw_string_ostream stream(problems);
  if (!llvm::verifyFunction(function, &stream)) return absl::OkStatus();
  return absl::InternalError("invalid IR after " + stage.str() + ": " + problems);
}

}  // namespace heddle::transforms
