#include "isa_backend/analysis/memory_objects.h"

#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/Analysis/ValueTracking.h"

namespace heddle::analysis {
namespace {

constexpr char kDisjointBuffers[] = "heddle-disjoint-buffers";
constexpr unsigned kUnlimitedDepth = 0;

unsigned AddressSpaceOf(const llvm::MemoryLocation& location) {
  return location.Ptr->getType()->getPointerAddressSpace();
}

bool IsBuffer(ir::Primitive primitive) {
  return primitive == ir::Primitive::kGlobalBuffer || primitive == ir::Primitive::kConstantBuffer;
}

}  // namespace

llvm::Value* UniqueObject(llvm::Value* pointer) {
  llvm::SmallVector<const llvm::Value*, 2> objects;
  llvm::getUnderlyingObjects(pointer, objects, nullptr, kUnlimitedDepth);
  if (objects.size() != 1) return nullptr;
  const llvm::Value* object = objects.front();
  const bool is_known = ir::CalledPrimitive(*object) || llvm::isa<llvm::GlobalVariable, llvm::AllocaInst>(object);
  return is_known ? const_cast<llvm::Value*>(object) : nullptr;
}

void MarkBuffersDisjoint(llvm::Function& kernel) { kernel.addFnAttr(kDisjointBuffers); }

llvm::AliasResult KernelAliasAnalysis::Result::alias(const llvm::MemoryLocation& a, const llvm::MemoryLocation& b,
                                                     llvm::AAQueryInfo&, const llvm::Instruction*) const {
  // LLVM's basic analysis looks through phis and selects, and asks again about what it finds.
  const llvm::Value* object_a = llvm::getUnderlyingObject(a.Ptr);
  const llvm::Value* object_b = llvm::getUnderlyingObject(b.Ptr);
  if (object_a == object_b) return llvm::AliasResult::MayAlias;
  if (AddressSpaceOf(a) != AddressSpaceOf(b) && AddressSpaceOf(a) != ir::kGeneric &&
      AddressSpaceOf(b) != ir::kGeneric) {
    return llvm::AliasResult::NoAlias;
  }
  const auto primitive_a = ir::CalledPrimitive(*object_a);
  const auto primitive_b = ir::CalledPrimitive(*object_b);
  if (!primitive_a || !primitive_b) return llvm::AliasResult::MayAlias;
  if (IsBuffer(*primitive_a) && IsBuffer(*primitive_b) && !disjoint_buffers_) return llvm::AliasResult::MayAlias;
  const bool same = primitive_a == primitive_b && llvm::equal(llvm::cast<llvm::CallInst>(object_a)->operand_values(),
                                                              llvm::cast<llvm::CallInst>(object_b)->operand_values());
  return same ? llvm::AliasResult::MayAlias : llvm::AliasResult::NoAlias;
}

llvm::ModRefInfo KernelAliasAnalysis::Result::getModRefInfoMask(const llvm::MemoryLocation& location,
                                                                llvm::AAQueryInfo&, bool) {
  return AddressSpaceOf(location) == ir::kConstant ? llvm::ModRefInfo::NoModRef : llvm::ModRefInfo::ModRef;
}

KernelAliasAnalysis::Result KernelAliasAnalysis::run(llvm::Function& kernel, llvm::FunctionAnalysisManager&) {
  return Result(kernel.hasFnAttribute(kDisjointBuffers));
}

}  // namespace heddle::analysis
