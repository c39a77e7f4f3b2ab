#include "isa_backend/spirv/entry_point.h"

#include <string>

#include "isa_backend/spirv/function_body.h"
#include "isa_backend/spirv/table.h"

namespace heddle::spirv {
namespace {

using enum spv::ExecutionMode;

// The metadata that clang gives a kernel for the same attributes.
constexpr std::pair<spv::ExecutionMode, const char*> kSizes[] = {
    {LocalSize, "reqd_work_group_size"},         {LocalSizeId, "reqd_work_group_size"},
    {LocalSizeHint, "work_group_size_hint"},     {LocalSizeHintId, "work_group_size_hint"},
    {SubgroupSize, "intel_reqd_sub_group_size"},
};

void AddAttribute(Translation& t, llvm::Function& kernel, const Instruction& mode) {
  const auto kind = static_cast<spv::ExecutionMode>(mode[1]);
  if (kind == Initializer || kind == Finalizer) t.Fail("constructors and destructors are not supported");
  const auto* name = Find(kSizes, kind);
  if (!name) return;
  llvm::SmallVector<llvm::Metadata*, 3> sizes;
  for (size_t i = 0; i < (kind == SubgroupSize ? 1 : 3); ++i) {
    const uint32_t size = mode.op == spv::Op::OpExecutionModeId ? t.Literal(mode[2 + i]) : mode[2 + i];
    if (size == 0) t.Fail("a size is zero");
    sizes.push_back(llvm::ConstantAsMetadata::get(t.builder().getInt32(size)));
  }
  kernel.setMetadata(*name, llvm::MDNode::get(t.context(), sizes));
}

}  // namespace

void AddKernel(Translation& t, const Instruction& entry_point, std::span<const Instruction> modes) {
  auto* body = llvm::dyn_cast<llvm::Function>(t.Value(entry_point[1]));
  const std::string name = entry_point.StringAt(2);
  if (!body || entry_point[0] != static_cast<uint32_t>(spv::ExecutionModel::Kernel) || name.empty() ||
      name.starts_with("llvm.")) {
    t.Fail("the entry point '" + name + "' is not a kernel");
    return;
  }
  // The function may be exported under the kernel's name. With llvm-spirv that is another, which has the names.
  const llvm::Function* exported = t.module().getFunction(name);
  const llvm::Function* named = exported && exported->arg_size() == body->arg_size() ? exported : body;
  if (llvm::GlobalValue* namesake = t.module().getNamedValue(name)) namesake->setName(name + ".function");
  auto* kernel = llvm::Function::Create(body->getFunctionType(), llvm::GlobalValue::ExternalLinkage, name, t.module());
  kernel->setAttributes(body->getAttributes());
  kernel->setCallingConv(llvm::CallingConv::SPIR_KERNEL);
  t.builder().SetInsertPoint(llvm::BasicBlock::Create(t.context(), "", kernel));
  t.builder()
      .CreateCall(body, llvm::SmallVector<llvm::Value*>(llvm::make_pointer_range(kernel->args())))
      ->setCallingConv(body->getCallingConv());
  t.builder().CreateRetVoid();
  for (const Instruction& mode : modes) AddAttribute(t, *kernel, mode);

  llvm::SmallVector<llvm::Metadata*> names;
  for (unsigned i = 0; i < named->arg_size(); ++i) {
    const llvm::Attribute attribute = named->getAttributes().getParamAttr(i, kNameAttribute);
    names.push_back(llvm::MDString::get(t.context(), attribute.getValueAsString()));
  }
  kernel->setMetadata("kernel_arg_name", llvm::MDNode::get(t.context(), names));
}

}  // namespace heddle::spirv
