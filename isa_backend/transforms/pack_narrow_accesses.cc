#include "isa_backend/transforms/pack_narrow_accesses.h"

#include "isa_backend/analysis/access_groups.h"
#include "llvm/IR/IRBuilder.h"

namespace heddle::transforms {
namespace {

using Members = llvm::ArrayRef<analysis::AccessGroup::Member>;

constexpr unsigned kWordBytes = 4;

bool IsNarrow(llvm::Instruction& access) {
  const unsigned bits = llvm::getLoadStoreType(&access)->getScalarSizeInBits();
  return bits == 8 || bits == 16;
}

void PackWord(Members word) {
  const auto& leader = analysis::Leader(word);
  llvm::IRBuilder<> builder(leader.access);
  llvm::Value* address = builder.CreatePtrAdd(llvm::getLoadStorePointerOperand(leader.access),
                                              builder.getInt64(word.front().offset - leader.offset));
  const llvm::Align alignment = llvm::getLoadStoreAlignment(word.front().access);
  llvm::Type* piece_type = builder.getIntNTy(32 / word.size());
  const auto shift_of = [&](const auto& member) { return (member.offset - word.front().offset) * 8; };

  if (llvm::isa<llvm::LoadInst>(leader.access)) {
    llvm::Value* packed = builder.CreateAlignedLoad(builder.getInt32Ty(), address, alignment);
    for (const auto& member : word) {
      llvm::Value* piece = builder.CreateTrunc(builder.CreateLShr(packed, shift_of(member)), piece_type);
      member.access->replaceAllUsesWith(builder.CreateBitCast(piece, member.access->getType()));
    }
  } else {
    llvm::Value* packed = builder.getInt32(0);
    for (const auto& member : word) {
      // One unset piece must not poison the others.
      llvm::Value* piece = builder.CreateBitCast(builder.CreateFreeze(member.access->getOperand(0)), piece_type);
      packed = builder.CreateOr(packed,
                                builder.CreateShl(builder.CreateZExt(piece, builder.getInt32Ty()), shift_of(member)));
    }
    builder.CreateAlignedStore(packed, address, alignment);
  }
  for (const auto& member : word) member.access->eraseFromParent();
}

void PackGroup(const analysis::AccessGroup& group) {
  const size_t per_word = kWordBytes / group.element_bytes;
  for (Members rest = group.members; rest.size() >= per_word;) {
    const bool fills_word = rest[per_word - 1].offset + group.element_bytes == rest.front().offset + kWordBytes;
    if (fills_word) PackWord(rest.take_front(per_word));
    rest = rest.drop_front(fills_word ? per_word : 1);
  }
}

}  // namespace

void PackNarrowAccesses(llvm::Function& function, PassRunner& passes, bool small_buffers,
                        llvm::function_ref<bool(const llvm::Instruction&)> is_wanted) {
  const auto may_pack = [&](llvm::Instruction& access) {
    return IsNarrow(access) && (!is_wanted || is_wanted(access));
  };
  llvm::AAResults& aliases = passes.FreshAnalyses().getResult<llvm::AAManager>(function);
  for (llvm::BasicBlock& block : function) {
    for (const auto& group : analysis::FindAccessGroups(block, aliases, small_buffers, may_pack)) PackGroup(group);
  }
}

}  // namespace heddle::transforms
