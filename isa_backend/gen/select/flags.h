// Gets conditions into flag registers.
//
// There are only two flags of 32 lanes, so a condition lives in a general register like any value. A flag is set where
// a predicate is needed, by making the comparison again if that is in the same block, and is remembered until then.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "isa_backend/gen/select/values.h"
#include "llvm/IR/Instructions.h"

namespace heddle::gen::select {

struct Guard {
  uint8_t flag = 0;
  bool invert = false;

  machine::Op& ApplyTo(machine::Op& op) const;
};

class Flags {
 public:
  Flags(machine::Builder& builder, Values& values) : builder_(builder), values_(values) {}

  void EnterBlock(const llvm::BasicBlock* block);

  // Defines the comparison's value.
  void Compare(const llvm::CmpInst& comparison);
  // A predicate for one channel or for all lanes. It is good until the next call of any of these.
  Guard GuardFor(const llvm::Value* condition, bool is_scalar);
  // A flag for the caller to overwrite.
  uint8_t Take() { return Claim(nullptr, false).guard.flag; }

 private:
  struct Content {
    const llvm::Value* condition = nullptr;
    bool is_scalar = false;
    Guard guard;
    uint32_t last_use = 0;
  };

  Content& Claim(const llvm::Value* condition, bool is_scalar);
  bool IsLocal(const llvm::Value* value) const;
  machine::Op& EmitComparison(const llvm::CmpInst& comparison, llvm::CmpInst::Predicate predicate, Ref destination);
  machine::Op& Test(const llvm::Value* condition, bool invert, bool is_scalar);
  bool Evaluate(const llvm::Value* condition, uint8_t flag, bool is_scalar, int depth);

  machine::Builder& builder_;
  Values& values_;
  const llvm::BasicBlock* block_ = nullptr;
  std::array<Content, 4> contents_;
  uint32_t clock_ = 0;
};

}  // namespace heddle::gen::select
