// Barriers, asynchronous copies, and the operations of work-groups and sub-groups.
#include <bit>
#include <string>

#include "isa_backend/ir/primitives.h"
#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/table.h"

namespace heddle::spirv {
namespace {

using enum spv::Op;
using llvm::Value;

struct Reduction {
  const char* name;
  Sign sign = Sign::kSigned;
};

constexpr std::pair<spv::Op, Reduction> kUniformReductions[] = {
    {OpGroupIAdd, {"add"}},
    {OpGroupFAdd, {"add"}},
    {OpGroupSMin, {"min"}},
    {OpGroupUMin, {"min", Sign::kUnsigned}},
    {OpGroupFMin, {"min"}},
    {OpGroupSMax, {"max"}},
    {OpGroupUMax, {"max", Sign::kUnsigned}},
    {OpGroupFMax, {"max"}},
};

constexpr std::pair<spv::Op, Reduction> kNonUniformReductions[] = {
    {OpGroupNonUniformIAdd, {"add"}},
    {OpGroupNonUniformFAdd, {"add"}},
    {OpGroupNonUniformIMul, {"mul"}},
    {OpGroupNonUniformFMul, {"mul"}},
    {OpGroupNonUniformSMin, {"min"}},
    {OpGroupNonUniformUMin, {"min", Sign::kUnsigned}},
    {OpGroupNonUniformFMin, {"min"}},
    {OpGroupNonUniformSMax, {"max"}},
    {OpGroupNonUniformUMax, {"max", Sign::kUnsigned}},
    {OpGroupNonUniformFMax, {"max"}},
    {OpGroupNonUniformBitwiseAnd, {"and"}},
    {OpGroupNonUniformBitwiseOr, {"or"}},
    {OpGroupNonUniformBitwiseXor, {"xor"}},
    {OpGroupNonUniformLogicalAnd, {"logical_and"}},
    {OpGroupNonUniformLogicalOr, {"logical_or"}},
    {OpGroupNonUniformLogicalXor, {"logical_xor"}},
};

// After the scope, these have the builtin's own operands. Integers are passed as unsigned, which serves for both.
constexpr std::pair<spv::Op, const char*> kScoped[] = {
    {OpGroupAll, "all"},
    {OpGroupAny, "any"},
    {OpGroupNonUniformElect, "elect"},
    {OpGroupNonUniformAll, "non_uniform_all"},
    {OpGroupNonUniformAny, "non_uniform_any"},
    {OpGroupNonUniformAllEqual, "non_uniform_all_equal"},
    {OpGroupNonUniformBroadcast, "non_uniform_broadcast"},
    {OpGroupNonUniformBroadcastFirst, "broadcast_first"},
    {OpGroupNonUniformBallot, "ballot"},
    {OpGroupNonUniformInverseBallot, "inverse_ballot"},
    {OpGroupNonUniformBallotBitExtract, "ballot_bit_extract"},
    {OpGroupNonUniformBallotFindLSB, "ballot_find_lsb"},
    {OpGroupNonUniformBallotFindMSB, "ballot_find_msb"},
    {OpGroupNonUniformShuffle, "shuffle"},
    {OpGroupNonUniformShuffleXor, "shuffle_xor"},
    {OpGroupNonUniformShuffleUp, "shuffle_up"},
    {OpGroupNonUniformShuffleDown, "shuffle_down"},
};

constexpr std::pair<spv::Op, const char*> kIntelShuffles[] = {
    {OpSubgroupShuffleINTEL, "shuffle"},
    {OpSubgroupShuffleXorINTEL, "shuffle_xor"},
    {OpSubgroupShuffleUpINTEL, "shuffle_up"},
    {OpSubgroupShuffleDownINTEL, "shuffle_down"},
};

bool IsSubGroup(Translation& t, uint32_t scope) {
  return t.Literal(scope) == static_cast<uint32_t>(spv::Scope::Subgroup);
}
std::string Prefix(Translation& t, uint32_t scope) { return IsSubGroup(t, scope) ? "sub_group_" : "work_group_"; }

Value* CallOnUnsigned(Translation& t, const std::string& name, llvm::Type* result, std::span<const uint32_t> operands) {
  llvm::SmallVector<Argument, 3> arguments;
  for (Value* operand : t.Values(operands)) arguments.push_back(Unsigned(operand));
  return CallPredicate(t, name, result, arguments);
}

Value* Reduce(Translation& t, const Instruction& in, const std::string& prefix, const Reduction& reduction) {
  const Argument x = {t.Value(in[2]), reduction.sign};
  if (in[1] == static_cast<uint32_t>(spv::GroupOperation::ClusteredReduce)) {
    return CallPredicate(t, llvm::Twine("sub_group_clustered_reduce_") + reduction.name, t.Type(in.type),
                         {x, Unsigned(t.Integer(in[3]))});
  }
  constexpr const char* kOperations[] = {"reduce_", "scan_inclusive_", "scan_exclusive_"};
  return CallPredicate(t, prefix + kOperations[in[1] % 3] + reduction.name, t.Type(in.type), {x});
}

Value* Broadcast(Translation& t, const Instruction& in) {
  Builder& b = t.builder();
  llvm::SmallVector<Argument, 4> arguments = {{t.Value(in[1])}};
  Value* id = t.Integer(in[2]);
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(id->getType());
  for (unsigned i = 0; i < (vector ? vector->getNumElements() : 1); ++i) {
    arguments.push_back(Unsigned(
        b.CreateZExtOrTrunc(vector ? b.CreateExtractElement(id, i) : id, b.getIntNTy(IsSubGroup(t, in[0]) ? 32 : 64))));
  }
  return CallPredicate(t, Prefix(t, in[0]) + "broadcast", t.Type(in.type), arguments);
}

Value* Rotate(Translation& t, const Instruction& in) {
  llvm::SmallVector<Argument, 3> arguments = {{t.Value(in[1])}, {t.Integer(in[2])}};
  if (in[3] != 0) arguments.push_back(Unsigned(t.Integer(in[3])));
  return CallBuiltin(t, in[3] != 0 ? "sub_group_clustered_rotate" : "sub_group_rotate", t.Type(in.type), arguments);
}

Value* CallBarrier(Translation& t, bool is_sub_group, uint32_t flags) {
  return CallBuiltin(t, is_sub_group ? "sub_group_barrier" : "barrier", t.builder().getVoidTy(),
                     Unsigned(t.builder().getInt32(flags)));
}

Value* Barrier(Translation& t, const Instruction& in) {
  const auto* scope = llvm::dyn_cast<llvm::ConstantInt>(t.Value(in[1]));
  if (!scope || scope->getZExtValue() <= static_cast<uint32_t>(spv::Scope::Device))
    t.builder().CreateFence(llvm::AtomicOrdering::AcquireRelease);
  const auto* semantics = llvm::dyn_cast<llvm::ConstantInt>(t.Value(in[2]));
  const auto flag = [&](spv::MemorySemanticsMask memory, uint32_t fence) {
    return !semantics || Has(semantics->getZExtValue(), memory) ? fence : 0;
  };
  return CallBarrier(t, IsSubGroup(t, in[0]),
                     ir::kLocalFence | flag(spv::MemorySemanticsMask::CrossWorkgroupMemory, ir::kGlobalFence) |
                         flag(spv::MemorySemanticsMask::ImageMemory, ir::kImageFence));
}

Value* AsyncCopy(Translation& t, const Instruction& in) {
  // Clang leaves a pointer to an array as it is. The event operand carries nothing.
  llvm::Type* element = t.Pointee(in[1]);
  while (element->isArrayTy()) element = element->getArrayElementType();
  const auto size = [&](uint32_t id) {
    return Unsigned(t.builder().CreateZExt(t.Integer(id), t.builder().getInt64Ty()));
  };
  Value* event = llvm::Constant::getNullValue(t.SizedType(in.type));
  return CallBuiltin(t, "async_work_group_strided_copy", t.Type(in.type),
                     {{t.Pointer(in[1]), Sign::kSigned, element},
                      {t.Pointer(in[2]), Sign::kSigned, element},
                      size(in[3]),
                      size(in[4]),
                      {event}});
}

// `place_count` operands say where: a pointer, or an image and coordinates. A write has its data after them.
Value* Block(Translation& t, const Instruction& in, size_t place_count) {
  const bool is_read = in.type != 0;
  llvm::Type* data = is_read ? t.Type(in.type) : t.Value(in[place_count])->getType();
  constexpr const char* kSuffixes[] = {"_uc", "_us", "_ui", "_ul"};
  const std::string suffix = kSuffixes[std::countr_zero(data->getScalarSizeInBits() / 8) % 4] + WidthSuffix(data);
  llvm::SmallVector<Argument, 3> arguments = {{t.Value(in[0]), Sign::kUnsigned, data->getScalarType()}};
  if (place_count == 2) arguments.push_back({t.Value(in[1])});
  if (is_read) return CallBuiltin(t, "intel_sub_group_block_read" + suffix, data, arguments);
  arguments.push_back(Unsigned(t.Value(in[place_count])));
  return CallBuiltin(t, "intel_sub_group_block_write" + suffix, t.builder().getVoidTy(), arguments);
}

}  // namespace

Value* TranslateGroup(Translation& t, const Instruction& in) {
  if (const auto* reduction = Find(kUniformReductions, in.op)) return Reduce(t, in, Prefix(t, in[0]), *reduction);
  if (const auto* reduction = Find(kNonUniformReductions, in.op))
    return Reduce(t, in, "sub_group_non_uniform_", *reduction);
  if (const auto* name = Find(kScoped, in.op))
    return CallOnUnsigned(t, Prefix(t, in[0]) + *name, t.Type(in.type), in.From(1));
  if (const auto* name = Find(kIntelShuffles, in.op))
    return CallOnUnsigned(t, std::string("intel_sub_group_") + *name, t.Type(in.type), in.operands);
  switch (in.op) {
    case OpControlBarrier:
      return Barrier(t, in);
    case OpGroupAsyncCopy:
      return AsyncCopy(t, in);
    case OpGroupWaitEvents:
      return CallBarrier(t, /*is_sub_group=*/false, ir::kLocalFence | ir::kGlobalFence);
    case OpGroupBroadcast:
      return Broadcast(t, in);
    case OpGroupNonUniformRotateKHR:
      return Rotate(t, in);
    case OpGroupNonUniformBallotBitCount: {
      constexpr const char* kCounts[] = {"sub_group_ballot_bit_count", "sub_group_ballot_inclusive_scan",
                                         "sub_group_ballot_exclusive_scan"};
      return CallOnUnsigned(t, kCounts[in[1] % 3], t.Type(in.type), in.From(2));
    }
    case OpSubgroupBlockReadINTEL:
    case OpSubgroupBlockWriteINTEL:
      return Block(t, in, 1);
    case OpSubgroupImageBlockReadINTEL:
    case OpSubgroupImageBlockWriteINTEL:
      return Block(t, in, 2);
    default:
      return nullptr;
  }
}

}  // namespace heddle::spirv
