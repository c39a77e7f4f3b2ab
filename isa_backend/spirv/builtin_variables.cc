#include "isa_backend/spirv/builtin_variables.h"

#include "isa_backend/spirv/builtin_call.h"
#include "isa_backend/spirv/table.h"
#include "llvm/IR/ReplaceConstant.h"

namespace heddle::spirv {
namespace {

using enum spv::BuiltIn;

constexpr std::pair<spv::BuiltIn, const char*> kByDimension[] = {
    {GlobalInvocationId, "get_global_id"},
    {LocalInvocationId, "get_local_id"},
    {WorkgroupId, "get_group_id"},
    {GlobalOffset, "get_global_offset"},
    {GlobalSize, "get_global_size"},
    {WorkgroupSize, "get_local_size"},
    {EnqueuedWorkgroupSize, "get_enqueued_local_size"},
    {NumWorkgroups, "get_num_groups"},
};

constexpr std::pair<spv::BuiltIn, const char*> kWhole[] = {
    {WorkDim, "get_work_dim"},
    {GlobalLinearId, "get_global_linear_id"},
    {LocalInvocationIndex, "get_local_linear_id"},
    {SubgroupSize, "get_sub_group_size"},
    {SubgroupMaxSize, "get_max_sub_group_size"},
    {NumSubgroups, "get_num_sub_groups"},
    {NumEnqueuedSubgroups, "get_enqueued_num_sub_groups"},
    {SubgroupId, "get_sub_group_id"},
    {SubgroupLocalInvocationId, "get_sub_group_local_id"},
    {SubgroupEqMask, "get_sub_group_eq_mask"},
    {SubgroupGeMask, "get_sub_group_ge_mask"},
    {SubgroupGtMask, "get_sub_group_gt_mask"},
    {SubgroupLeMask, "get_sub_group_le_mask"},
    {SubgroupLtMask, "get_sub_group_lt_mask"},
};

llvm::Value* Query(Translation& t, spv::BuiltIn builtin, llvm::Type* type) {
  if (const auto* name = Find(kWhole, builtin)) return CallBuiltin(t, *name, type, {});
  const auto* name = Find(kByDimension, builtin);
  if (!name || WidthSuffix(type) != "3")
    return t.Fail("the built-in variable " + llvm::Twine(static_cast<uint32_t>(builtin)) + " is not supported");
  llvm::Value* vector = llvm::PoisonValue::get(type);
  for (unsigned dimension = 0; dimension < 3; ++dimension) {
    llvm::Value* element = CallBuiltin(t, *name, type->getScalarType(), Unsigned(t.builder().getInt32(dimension)));
    vector = t.builder().CreateInsertElement(vector, element, dimension);
  }
  return vector;
}

}  // namespace

void ReplaceBuiltinVariable(Translation& t, llvm::GlobalVariable& variable, spv::BuiltIn builtin) {
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::SmallDenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    // Early translators made these UniformConstant, and only loaded them whole.
    if (!user || (variable.getAddressSpace() != 0 && !llvm::isa<llvm::LoadInst>(user))) {
      t.Fail("a built-in variable must be an Input that only functions use");
      return;
    }
    llvm::Value*& copy = copies[user->getFunction()];
    if (!copy) {
      t.builder().SetInsertPoint(&user->getFunction()->getEntryBlock().front());
      copy = t.builder().CreateAlloca(variable.getValueType());
      t.builder().CreateStore(Query(t, builtin, variable.getValueType()), copy);
    }
    use.set(copy);
  }
  variable.eraseFromParent();
}

}  // namespace heddle::spirv
