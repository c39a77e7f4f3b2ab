#include "isa_backend/cpu/vectoriser/dense_access.h"

#include <algorithm>

#include "isa_backend/cpu/vectoriser/permute.h"

namespace heddle::cpu {
namespace {

using llvm::Value;

// A gather costs about as much as loading and shuffling this many vectors.
constexpr int64_t kRowsPerField = 4;
constexpr int64_t kMaxRows = 16;

// AVX2 has masked moves for 32 and 64 bits only, and its stores are slow on AMD's processors.
bool HasFastMaskedMove(const RecordAccess& access) {
  const unsigned vector_bits = access.builder.target().vector_bits;
  return vector_bits == 512 || (vector_bits == 256 && !access.is_store() && access.element_bytes() >= 4);
}

// Which elements of a row belong to an accessed field of an active lane.
Value* RowMask(const RecordAccess& access, Value* mask, unsigned row, llvm::ArrayRef<bool> is_accessed) {
  VectorBuilder& builder = access.builder;
  const unsigned lanes = builder.lanes();
  const unsigned fields = is_accessed.size();
  if (fields == 1) return mask;
  // Gaps between two elements that are read lie inside the object.
  const bool may_read_gaps = !access.is_store() && VectorBuilder::IsFull(mask);
  const unsigned last =
      (lanes - 1) * fields + (access.offsets.back() - access.offsets.front()) / access.element_bytes();
  llvm::SmallVector<int, 32> sources;
  for (unsigned element = row * lanes; element < (row + 1) * lanes; ++element) {
    const bool is_on = is_accessed[element % fields] || (may_read_gaps && element < last);
    sources.push_back(is_on ? element / fields : lanes);
  }
  return builder.CreateShuffleVector(mask, llvm::Constant::getNullValue(mask->getType()), sources);
}

// The fields must fit in one record.
Values AccessRows(const RecordAccess& access, Value* mask) {
  VectorBuilder& builder = access.builder;
  const int64_t step = *access.addresses.step();
  const int64_t bytes = access.element_bytes();
  const auto in_memory_order = [&](Value* vector) { return step < 0 ? builder.CreateVectorReverse(vector) : vector; };
  const auto field_of = [&](int64_t offset) { return (offset - access.offsets.front()) / bytes; };
  llvm::Type* type = builder.Widen(access.element);
  if (!VectorBuilder::IsFull(mask)) mask = in_memory_order(mask);

  llvm::SmallVector<bool, kMaxRows> is_accessed(std::abs(step) / bytes);
  for (const int64_t offset : access.offsets) is_accessed[field_of(offset)] = true;
  Values rows(is_accessed.size(), llvm::PoisonValue::get(type));
  if (access.is_store()) {
    for (const auto [offset, value] : llvm::zip_equal(access.offsets, access.stored))
      rows[field_of(offset)] = in_memory_order(value);
    rows = Interleave(builder, rows);
  }

  Value* first = access.addresses.First(access.part);
  const int64_t start = access.offsets.front() + std::min<int64_t>(step, 0) * (builder.lanes() - 1);
  for (unsigned row = 0; row < rows.size(); ++row) {
    Value* address = builder.CreatePtrAdd(first, builder.getInt64(start + row * builder.lanes() * bytes));
    Value* row_mask = RowMask(access, mask, row, is_accessed);
    const bool is_full = VectorBuilder::IsFull(row_mask);
    if (!access.is_store()) {
      rows[row] = is_full ? static_cast<Value*>(builder.CreateAlignedLoad(type, address, llvm::Align()))
                          : builder.CreateMaskedLoad(type, address, llvm::Align(), row_mask,
                                                     llvm::Constant::getNullValue(type));
    } else if (is_full) {
      builder.CreateAlignedStore(rows[row], address, llvm::Align());
    } else {
      builder.CreateMaskedStore(rows[row], address, llvm::Align(), row_mask);
    }
  }
  if (access.is_store()) return {};

  const Values fields = Deinterleave(builder, rows);
  Values loaded;
  for (const int64_t offset : access.offsets) loaded.push_back(in_memory_order(fields[field_of(offset)]));
  return loaded;
}

Values Broadcast(const RecordAccess& access) {
  VectorBuilder& builder = access.builder;
  Value* first = access.addresses.First(access.part);
  Values loaded;
  for (const int64_t offset : access.offsets) {
    Value* address =
        builder.CreateSelect(builder.Any(access.mask), builder.CreatePtrAdd(first, builder.getInt64(offset)),
                             builder.DummyAddress(first->getType()));
    loaded.push_back(builder.Splat(builder.CreateAlignedLoad(access.element, address, llvm::Align())));
  }
  return loaded;
}

Values AccessRecords(const RecordAccess& access, Value* mask) {
  // Neighbours in a stencil are fields of different records.
  const int64_t record_bytes = std::abs(*access.addresses.step());
  Values loaded;
  for (size_t first = 0, end = 0; first < access.offsets.size(); first = end) {
    while (end < access.offsets.size() && access.offsets[end] - access.offsets[first] < record_bytes) ++end;
    loaded.append(AccessRows(access.Fields(first, end - first), mask));
  }
  return loaded;
}

}  // namespace

bool IsDense(const RecordAccess& access) {
  const std::optional<int64_t> step = access.addresses.step();
  if (!step || *step % access.element_bytes() != 0) return false;
  if (*step == 0) return !access.is_store();
  const uint64_t rows = llvm::AbsoluteValue(*step) / access.element_bytes();
  return rows <= std::min<uint64_t>(kMaxRows, kRowsPerField * access.offsets.size());
}

Values AccessDensely(const RecordAccess& access) {
  VectorBuilder& builder = access.builder;
  if (access.addresses.step() == 0) return Broadcast(access);
  // Records of several fields also need a mask to be shuffled for each row.
  if (HasFastMaskedMove(access) && std::abs(*access.addresses.step()) == access.element_bytes())
    return AccessRecords(access, access.mask);
  return builder.IfElse(
      builder.All(access.mask), [&] { return AccessRecords(access, builder.FullMask()); },
      [&] { return AccessRecords(access, access.mask); });
}

}  // namespace heddle::cpu
