#pragma once

#include <functional>
#include <string>

#include "llvm/IR/LLVMContext.h"

namespace heddle::compiler {

// An LLVM context that collects its errors. By default LLVM prints them and ends the process.
class LoggingContext : public llvm::LLVMContext {
 public:
  LoggingContext();

  // One line each.
  const std::string& errors() const { return errors_; }

  // If set, hears every other diagnostic.
  std::function<void(const llvm::DiagnosticInfo&)> on_note;

 private:
  std::string errors_;
};

}  // namespace heddle::compiler
