// Where each value of the IR is in the machine program.
#pragma once

#include <cstdint>

#include "isa_backend/analysis/shape_analysis.h"
#include "isa_backend/gen/machine/builder.h"
#include "llvm/ADT/DenseMap.h"

namespace heddle::gen::select {

using machine::Ref;

// The ways in which a user may compute a value itself, as part of an operand.
enum Fold : uint8_t {
  kNoFold = 0,
  kModifier = 1,   // Arithmetic negation or the absolute value.
  kInversion = 2,  // Of the bits.
  kUnsignedWord = 4,
  kSignedWord = 8,
  kUnsignedByte = 16,
  kSignedByte = 32,
};

// Of an integer type of 8 or 16 bits.
Fold FoldOf(Type type);

// An i1 is a dword of all ones or all zeros.
Type TypeOf(const llvm::Value* value);

class Values {
 public:
  Values(machine::Builder& builder, const analysis::ShapeAnalysis& shapes) : builder_(builder), shapes_(shapes) {}

  bool IsScalar(const llvm::Value* value) const { return shapes_.ShapeOf(value).lanes().IsUniform(); }

  // A new variable for the value.
  Ref Define(const llvm::Value* value);
  // The value is one that exists already.
  void Alias(const llvm::Value* value, const Ref& ref) { plain_[value] = ref.As(TypeOf(value)); }
  // Offers users an operand that computes the value. They all get the move that this emits otherwise.
  void DefineFolded(const llvm::Value* value, const Ref& operand, Fold fold);
  void Offer(const llvm::Value* value, const Ref& operand, Fold fold) { folded_[value] = {operand, fold}; }

  // A variable with no modifier, or an immediate.
  Ref Plain(const llvm::Value* value) const;
  // The folded operand if it is of one of these kinds, and otherwise the plain one.
  Ref Operand(const llvm::Value* value, unsigned folds) const;
  // For an operation on signed or unsigned dwords: narrow types keep their own, and may be a source in that position.
  Ref Integer(const llvm::Value* value, bool is_signed, unsigned position, unsigned other_folds = kNoFold) const;
  // A dword whose lowest `bits` are the value's, and whose others may be anything.
  Ref LowBits(const llvm::Value* value, unsigned bits) const;
  // Offers users the bytes or words that saturate `source`, which may be a float.
  void DefineSaturated(const llvm::Value* value, const Ref& source, Type narrow);
  Ref Float(const llvm::Value* value) const { return Operand(value, kModifier); }

 private:
  machine::Builder& builder_;
  const analysis::ShapeAnalysis& shapes_;
  llvm::DenseMap<const llvm::Value*, Ref> plain_;
  llvm::DenseMap<const llvm::Value*, std::pair<Ref, Fold>> folded_;
};

}  // namespace heddle::gen::select
