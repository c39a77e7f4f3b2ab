#include "isa_backend/cpu/vectoriser/permute.h"

#include <bit>

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

namespace heddle::cpu {
namespace {

using llvm::Value;

unsigned Length(const Value* vector) { return llvm::cast<llvm::FixedVectorType>(vector->getType())->getNumElements(); }

Value* PermuteByElement(VectorBuilder& builder, Value* table, Value* indices) {
  indices = builder.CreateAnd(indices, Length(table) - 1);
  Value* result = llvm::PoisonValue::get(indices->getType());
  for (unsigned lane = 0; lane < Length(indices); ++lane) {
    result = builder.CreateInsertElement(
        result, builder.CreateExtractElement(table, builder.CreateExtractElement(indices, lane)), lane);
  }
  return result;
}

// `indices` is one register, and `table` is a whole number of them.
Value* PermuteRegister(VectorBuilder& builder, Value* table, Value* indices) {
  const unsigned length = Length(indices);
  if (Length(table) == length) {
    return builder.CreateIntrinsic(
        length == 8 ? llvm::Intrinsic::x86_avx2_permd : llvm::Intrinsic::x86_avx512_permvar_si_512, {table, indices});
  }
  const unsigned half = Length(table) / 2;
  const Values halves = Split(builder, table, half);
  if (half == 16 && length == 16) {
    return builder.CreateIntrinsic(llvm::Intrinsic::x86_avx512_vpermi2var_d_512, {halves[0], indices, halves[1]});
  }
  return builder.CreateSelect(builder.CreateIsNull(builder.CreateAnd(indices, half)),
                              PermuteRegister(builder, halves[0], indices),
                              PermuteRegister(builder, halves[1], indices));
}

}  // namespace

Values Split(VectorBuilder& builder, Value* vector, unsigned length) {
  if (Length(vector) == length) return {vector};
  Values pieces;
  for (unsigned start = 0; start < Length(vector); start += length) {
    pieces.push_back(builder.CreateShuffleVector(vector, llvm::createSequentialMask(start, length, 0)));
  }
  return pieces;
}

Value* Join(VectorBuilder& builder, llvm::ArrayRef<Value*> pieces) {
  return pieces.size() == 1 ? pieces[0] : llvm::concatenateVectors(builder, pieces);
}

// Separating even from odd elements, again and again, takes n log n two-source shuffles for n fields.
Values Deinterleave(VectorBuilder& builder, llvm::ArrayRef<Value*> rows) {
  const unsigned count = rows.size();
  if (count == 1) return {rows[0]};
  Values fields(count);
  if (count % 2 != 0) {
    Value* records = llvm::concatenateVectors(builder, rows);
    for (unsigned field = 0; field < count; ++field) {
      fields[field] = builder.CreateShuffleVector(records, llvm::createStrideMask(field, count, builder.lanes()));
    }
    return fields;
  }
  for (const unsigned parity : {0, 1}) {
    Values half;
    for (unsigned row = 0; row < count; row += 2) {
      half.push_back(
          builder.CreateShuffleVector(rows[row], rows[row + 1], llvm::createStrideMask(parity, 2, builder.lanes())));
    }
    for (const auto [index, field] : llvm::enumerate(Deinterleave(builder, half))) fields[2 * index + parity] = field;
  }
  return fields;
}

Values Interleave(VectorBuilder& builder, llvm::ArrayRef<Value*> fields) {
  const unsigned count = fields.size();
  const unsigned lanes = builder.lanes();
  if (count == 1) return {fields[0]};
  if (count % 2 != 0) {
    Value* all = llvm::concatenateVectors(builder, fields);
    return Split(builder, builder.CreateShuffleVector(all, llvm::createInterleaveMask(lanes, count)), lanes);
  }
  Values by_parity[2];
  for (const auto [index, field] : llvm::enumerate(fields)) by_parity[index % 2].push_back(field);
  const auto zipped = llvm::createInterleaveMask(lanes, 2);
  const Values evens = Interleave(builder, by_parity[0]);
  const Values odds = Interleave(builder, by_parity[1]);
  Values rows;
  for (const auto [even, odd] : llvm::zip_equal(evens, odds)) {
    rows.push_back(builder.CreateShuffleVector(even, odd, llvm::ArrayRef(zipped).take_front(lanes)));
    rows.push_back(builder.CreateShuffleVector(even, odd, llvm::ArrayRef(zipped).take_back(lanes)));
  }
  return rows;
}

Value* Permute(VectorBuilder& builder, Value* table, Value* indices) {
  const unsigned length = std::min({builder.target().vector_bits / 32, Length(indices), Length(table)});
  if (length < 8) return PermuteByElement(builder, table, indices);
  Values results;
  for (Value* piece : Split(builder, indices, length)) results.push_back(PermuteRegister(builder, table, piece));
  return Join(builder, results);
}

}  // namespace heddle::cpu
