#include "isa_backend/cpu/vectoriser/widen_sub_groups.h"

#include "isa_backend/analysis/memory_objects.h"
#include "isa_backend/cpu/vectoriser/lane_addresses.h"
#include "isa_backend/cpu/vectoriser/permute.h"
#include "llvm/IR/InstIterator.h"

namespace heddle::cpu {

void SubGroupWidener::WidenShuffle(llvm::CallInst& call) {
  llvm::Value* value = call.getArgOperand(0);
  llvm::Value* source_lane = call.getArgOperand(1);
  if (builder_.ShapeOf(value).lanes().IsUniform()) {
    return builder_.DefineBases(&call, [&](unsigned part) { return builder_.Base(value, part); });
  }
  if (TryToReload(call)) return;
  Values shuffled;
  for (unsigned part = 0; part < builder_.parts(); ++part) {
    // An inactive lane gives any value, but not poison.
    llvm::Value* table = builder_.Vector(value, part);
    shuffled.push_back(Permute(builder_, builder_.AllActive() ? table : builder_.CreateFreeze(table),
                               builder_.Vector(source_lane, part)));
  }
  builder_.DefineVectors(&call, [&](unsigned part) { return shuffled[part]; });
  builder_.DefineBases(&call,
                       [&](unsigned part) { return builder_.CreateExtractElement(shuffled[part], uint64_t{0}); });
  if (builder_.ShapeOf(&call).lanes().IsUniform()) builder_.DefineSplats(&call, shuffled);
}

// Broadcasting one lane of a load is a scalar load, which an arithmetic instruction can do in passing.
bool SubGroupWidener::TryToReload(llvm::CallInst& shuffle) {
  llvm::Value* value = shuffle.getArgOperand(0);
  if (const auto* cast = llvm::dyn_cast<llvm::BitCastInst>(value)) value = cast->getOperand(0);
  auto* load = llvm::dyn_cast<llvm::LoadInst>(value);
  llvm::Value* source_lane = shuffle.getArgOperand(1);
  if (!load || !load->isSimple() || !builder_.AllActive() || !builder_.ShapeOf(source_lane).lanes().IsUniform())
    return false;
  LaneAddresses addresses(builder_, load->getPointerOperand(), small_buffers_);
  if (!addresses.IsStepCertain() || !IsNeverWritten(*load)) return false;
  builder_.DefineBases(&shuffle, [&](unsigned part) {
    llvm::Value* lane = builder_.CreateAnd(builder_.Base(source_lane, part), builder_.lanes() - 1);
    return builder_.CreateAlignedLoad(shuffle.getType(), addresses.ByLane(part)(lane), llvm::Align());
  });
  return true;
}

bool SubGroupWidener::IsNeverWritten(llvm::LoadInst& load) {
  const llvm::Value* object = analysis::UniqueObject(load.getPointerOperand());
  if (!object) return false;
  const auto [answer, is_new] = never_written_.try_emplace(object);
  if (!is_new) return answer->second;
  return answer->second = llvm::none_of(llvm::instructions(load.getFunction()), [&](const llvm::Instruction& other) {
           const auto written = other.mayWriteToMemory() ? llvm::MemoryLocation::getOrNone(&other) : std::nullopt;
           return written && !aliases_.isNoAlias(*written, llvm::MemoryLocation::getBeforeOrAfter(object));
         });
}

void SubGroupWidener::WidenBallot(llvm::CallInst& call) {
  builder_.DefineBases(&call, [&](unsigned part) {
    llvm::Value* votes = builder_.CreateFreeze(builder_.CreateIsNotNull(builder_.Vector(call.getArgOperand(0), part)));
    return builder_.CreateZExt(builder_.Bits(builder_.CreateAnd(builder_.masks()[part], votes)), call.getType());
  });
}

}  // namespace heddle::cpu
