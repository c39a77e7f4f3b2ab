// Computes the address that a message takes for a pointer.
#pragma once

#include <cstdint>

#include "isa_backend/analysis/block_order.h"
#include "isa_backend/analysis/shape_analysis.h"
#include "isa_backend/gen/lowering/bindings.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/lowering/objects.h"

namespace heddle::gen::lowering {

struct AddressContext {
  const hw::Generation& generation;
  const analysis::BlockOrder& order;
  const analysis::ShapeAnalysis& shapes;
  const ConstantOffsets& constants;
  Bindings& bindings;
  bool small_buffers;
};

// A sum of terms: a 32-bit offset into a surface, local memory or scratch space where that is safe, and otherwise a
// 64-bit address.
class Address {
 public:
  // Emits what it needs to know at the builder's position.
  Address(llvm::IRBuilderBase& builder, const AddressContext& context, llvm::Value* pointer,
          bool may_use_surface = true);

  // With `surface` and `a64` set.
  const Access& access() const { return access_; }
  bool IsUniform() const;
  // Each lane's address is a dword after its neighbour's, given whole rows of `width` lanes.
  bool IsRow() const;
  // Of the first lane's address in such a row, `distance` bytes on.
  bool IsRowAligned(unsigned width, int64_t distance, unsigned alignment) const;

  // The address `distance` bytes on, for each lane or for the first of a row.
  llvm::Value* Emit(int64_t distance) const { return Sum(terms_, distance); }
  llvm::Value* EmitRowStart(int64_t distance) const;

 private:
  struct Term {
    llvm::Value* value;
    int64_t factor;
    unsigned loop_depth;
    bool is_uniform;
  };
  using Terms = llvm::SmallVector<Term, 4>;

  Term MakeTerm(llvm::Value* value, int64_t factor) const;
  void AddTerm(llvm::Value* value, int64_t factor);
  void AddRoot(llvm::Value* root, llvm::Value* object);
  llvm::Value* SumOfLevel(llvm::ArrayRef<Term> terms) const;
  llvm::Value* Sum(Terms terms, int64_t distance) const;

  llvm::IRBuilderBase& builder_;
  const AddressContext& context_;
  Access access_;
  llvm::IntegerType* type_;
  Terms terms_;
  Terms steps_;  // Uniform terms that tell the copies of an unrolled access apart.
  int64_t displacement_ = 0;
};

}  // namespace heddle::gen::lowering
