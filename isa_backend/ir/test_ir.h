#pragma once

#include <memory>
#include <string>

#include "gtest/gtest.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Support/SourceMgr.h"

namespace heddle::ir {

// A function without parameters for tests, given as the text of its body. `%x` is the global id in dimension 0, `%y`
// that in dimension 1, `%n` a uniform i32, and `%a` and `%b` are buffers.
class TestKernel {
 public:
  explicit TestKernel(const std::string& body) {
    const std::string text = R"(
      target datalayout = "e-i64:64"
      declare i64 @__heddle_global_id(i32)
      declare i32 @__heddle_work_dim()
      declare ptr addrspace(1) @__heddle_global_buffer(i32)
      declare void @__heddle_barrier(i32)
      define void @kernel() {
      entry:
        %x = call i64 @__heddle_global_id(i32 0)
        %y = call i64 @__heddle_global_id(i32 1)
        %n = call i32 @__heddle_work_dim()
        %a = call ptr addrspace(1) @__heddle_global_buffer(i32 0)
        %b = call ptr addrspace(1) @__heddle_global_buffer(i32 1)
    )" + body + "\n}";
    llvm::SMDiagnostic error;
    module_ = llvm::parseAssemblyString(text, error, context_);
    EXPECT_TRUE(module_) << error.getLineContents().str() << ": " << error.getMessage().str();
    DescribePrimitives(*module_);
  }

  llvm::Function& function() { return *module_->getFunction("kernel"); }
  llvm::Value* Named(const char* name) { return function().getValueSymbolTable()->lookup(name); }
  llvm::BasicBlock* Block(const char* name) { return llvm::cast<llvm::BasicBlock>(Named(name)); }

  bool IsValid() { return !llvm::verifyFunction(function(), &llvm::errs()); }

  template <typename Kind>
  int Count() {
    return llvm::count_if(llvm::instructions(function()),
                          [](const llvm::Instruction& one) { return llvm::isa<Kind>(one); });
  }

 private:
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
};

}  // namespace heddle::ir
