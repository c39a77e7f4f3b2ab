#include "isa_backend/frontend/kernels.h"

#include <algorithm>
#include <optional>
#include <string>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "isa_backend/abi/image.h"
#include "isa_backend/frontend/location.h"
#include "isa_backend/frontend/resource_use.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/opaque.h"
#include "isa_backend/ir/type_name.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Constants.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::frontend {
namespace {

using LocalLayout = llvm::SmallVector<std::pair<llvm::GlobalVariable*, uint64_t>>;

absl::Status Refuse(const llvm::Function& kernel, const std::string& reason) {
  return absl::FailedPreconditionError(ErrorAt(kernel, "kernel '" + kernel.getName().str() + "' " + reason));
}

llvm::Align AlignmentOf(const llvm::GlobalVariable& variable) {
  return variable.getDataLayout().getValueOrABITypeAlignment(variable.getAlign(), variable.getValueType());
}

// Returns the size of the whole. Falling alignment leaves the least padding.
uint64_t LayOutLocals(const ResourceUse& use, LocalLayout& layout) {
  for (llvm::GlobalVariable* variable : use.local_variables) layout.emplace_back(variable, 0);
  llvm::sort(layout, [](const auto& a, const auto& b) {
    return std::pair(AlignmentOf(*b.first), a.first->getName()) < std::pair(AlignmentOf(*a.first), b.first->getName());
  });
  constexpr uint64_t kAbsurdBytes = uint64_t{1} << 62;  // Keeps the sum from wrapping.
  uint64_t end = 0;
  for (auto& [variable, offset] : layout) {
    offset = llvm::alignTo(end, AlignmentOf(*variable));
    end = std::min(offset + variable->getDataLayout().getTypeAllocSize(variable->getValueType()), kAbsurdBytes);
  }
  return end;
}

uint64_t IntegerAt(const llvm::MDNode& node, unsigned index) {
  return llvm::mdconst::extract<llvm::ConstantInt>(node.getOperand(index))->getZExtValue();
}

std::optional<Extent> ExtentAttribute(const llvm::Function& kernel, llvm::StringRef name) {
  const llvm::MDNode* node = kernel.getMetadata(name);
  if (!node) return std::nullopt;
  return Extent{IntegerAt(*node, 0), IntegerAt(*node, 1), IntegerAt(*node, 2)};
}

std::string HintedTypeName(const llvm::MDNode& hint) {
  return ir::TypeName(llvm::cast<llvm::ValueAsMetadata>(hint.getOperand(0))->getType(), IntegerAt(hint, 1) != 0);
}

std::string AttributeText(const llvm::Function& kernel, uint32_t required_sub_group_size) {
  std::vector<std::string> parts;
  for (const char* name : {"reqd_work_group_size", "work_group_size_hint"}) {
    if (const std::optional<Extent> size = ExtentAttribute(kernel, name)) {
      parts.push_back(absl::StrFormat("%s(%s)", name, absl::StrJoin(*size, ",")));
    }
  }
  if (const llvm::MDNode* hint = kernel.getMetadata("vec_type_hint")) {
    parts.push_back(absl::StrFormat("vec_type_hint(%s)", HintedTypeName(*hint)));
  }
  if (required_sub_group_size != 0) {
    parts.push_back(absl::StrFormat("intel_reqd_sub_group_size(%d)", required_sub_group_size));
  }
  return absl::StrJoin(parts, " ");
}

llvm::StringRef ArgumentText(const llvm::Argument& argument, llvm::StringRef kind) {
  const llvm::MDNode* node = argument.getParent()->getMetadata(kind);
  return node ? llvm::cast<llvm::MDString>(node->getOperand(argument.getArgNo()))->getString() : "";
}

bool IsSupported(const llvm::TargetExtType& type, const TargetInfo& target) {
  const bool is_plain_image = type.getName() == ir::kImageType && type.getIntParameter(ir::kMultisampled) == 0;
  return target.Supports("__opencl_c_images") && (is_plain_image || type.getName() == ir::kSamplerType);
}

void DescribeImage(const llvm::TargetExtType& type, KernelArgument& argument) {
  const bool is_array = type.getIntParameter(ir::kArrayed) != 0;
  const unsigned dim = type.getIntParameter(ir::kDim);
  argument.image_type = dim == 0   ? (is_array ? ImageType::k1dArray : ImageType::k1d)
                        : dim == 1 ? (is_array ? ImageType::k2dArray : ImageType::k2d)
                        : dim == 2 ? ImageType::k3d
                                   : ImageType::k1dBuffer;
  argument.image_access = static_cast<ImageAccess>(type.getIntParameter(ir::kAccess));
}

ArgumentKind KindOf(const llvm::Argument& argument) {
  if (const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(argument.getType())) {
    return opaque->getName() == ir::kImageType ? ArgumentKind::kImage : ArgumentKind::kSampler;
  }
  if (!argument.getType()->isPointerTy() || argument.hasByValAttr()) return ArgumentKind::kValue;
  switch (argument.getType()->getPointerAddressSpace()) {
    case ir::kConstant:
      return ArgumentKind::kConstant;
    case ir::kLocal:
      return ArgumentKind::kLocal;
    default:
      return ArgumentKind::kGlobal;
  }
}

// The type that the argument block holds.
llvm::Type* StoredType(const llvm::Argument& argument) {
  const ArgumentKind kind = KindOf(argument);
  if (kind == ArgumentKind::kLocal || kind == ArgumentKind::kSampler)
    return llvm::Type::getInt32Ty(argument.getContext());
  if (kind == ArgumentKind::kImage) {
    return llvm::ArrayType::get(llvm::Type::getInt64Ty(argument.getContext()), sizeof(ImageDescriptor) / 8);
  }
  if (kind != ArgumentKind::kValue) return llvm::Type::getInt64Ty(argument.getContext());
  return argument.hasByValAttr() ? argument.getParamByValType() : argument.getType();
}

absl::Status DescribeArguments(const llvm::Function& kernel, const TargetInfo& target, KernelAbi& abi) {
  const llvm::DataLayout& layout = kernel.getDataLayout();
  uint64_t total_bytes = 0;
  for (const llvm::Argument& argument : kernel.args()) {
    const std::string type_name = ArgumentText(argument, "kernel_arg_type").str();
    llvm::Type* type = StoredType(argument);
    const auto* opaque = llvm::dyn_cast<llvm::TargetExtType>(argument.getType());
    if (opaque && !IsSupported(*opaque, target)) {
      return Refuse(kernel, absl::StrFormat("takes a '%s', which %s does not support", type_name, target.name));
    }
    const uint64_t size = layout.getTypeAllocSize(type);
    total_bytes += opaque ? sizeof(void*) : size;  // What the host passes.
    if (total_bytes > target.max_parameter_bytes) {
      return Refuse(kernel, absl::StrFormat("takes more than %d bytes of arguments", target.max_parameter_bytes));
    }
    llvm::Align alignment = layout.getABITypeAlign(type);
    if (argument.hasByValAttr()) alignment = std::max(alignment, argument.getParamAlign().valueOrOne());
    const llvm::StringRef qualifiers = ArgumentText(argument, "kernel_arg_type_qual");
    abi.arguments.push_back({
        .kind = KindOf(argument),
        .offset = RoundUp(abi.argument_block_bytes, std::min<uint64_t>(alignment.value(), kMaxTypeAlignment)),
        .size = static_cast<uint32_t>(size),
        .is_integer = argument.getType()->isIntegerTy(),
        .name = ArgumentText(argument, "kernel_arg_name").str(),
        .type_name = type_name,
        .is_const = qualifiers.contains("const"),
        .is_restrict = qualifiers.contains("restrict"),
        .is_volatile = qualifiers.contains("volatile"),
    });
    if (KindOf(argument) == ArgumentKind::kImage) DescribeImage(*opaque, abi.arguments.back());
    abi.argument_block_bytes = abi.arguments.back().offset + size;
  }
  return absl::OkStatus();
}

absl::Status DescribeGroups(const llvm::Function& kernel, const TargetInfo& target, KernelAbi& abi) {
  abi.required_local_size = ExtentAttribute(kernel, "reqd_work_group_size");
  if (const auto& size = abi.required_local_size) {
    if (llvm::SaturatingMultiply((*size)[0] * (*size)[1], (*size)[2]) > target.max_work_group_size) {
      return Refuse(kernel, absl::StrFormat("requires a work-group of %s, but the limit is %d work-items",
                                            absl::StrJoin(*size, "x"), target.max_work_group_size));
    }
  }
  abi.allows_non_uniform_groups = kernel.getFnAttribute(kUniformGroupsAttribute).getValueAsString() == "false";
  abi.sub_group_size = target.default_sub_group_size;
  if (const llvm::MDNode* node = kernel.getMetadata("intel_reqd_sub_group_size")) {
    abi.sub_group_size = abi.required_sub_group_size = IntegerAt(*node, 0);
    if (!llvm::is_contained(target.sub_group_sizes, abi.sub_group_size)) {
      return Refuse(kernel, absl::StrFormat("requires a sub-group size of %d, but %s supports %s", abi.sub_group_size,
                                            target.name, absl::StrJoin(target.sub_group_sizes, ", ")));
    }
  }
  return absl::OkStatus();
}

absl::Status DescribeResources(const llvm::Function& kernel, const ResourceUse& use, const TargetInfo& target,
                               KernelAbi& abi) {
  if (const llvm::Function* function = use.recursive_function) {
    llvm::StringRef name = function->getName();
    name.consume_front("__clang_ocl_kern_imp_");
    return absl::FailedPreconditionError(
        ErrorAt(*function, "'" + llvm::demangle(name) + "' calls itself, and OpenCL C does not allow recursion"));
  }
  if (use.private_bytes > target.max_private_bytes) {
    return Refuse(kernel, absl::StrFormat("needs %d bytes of private memory per work-item, but the limit is %d",
                                          use.private_bytes, target.max_private_bytes));
  }
  LocalLayout locals;
  abi.local_bytes = LayOutLocals(use, locals);
  abi.private_bytes = use.private_bytes;
  abi.uses_printf = use.prints;
  abi.uses_program_variables = use.uses_program_variables;
  abi.observes_groups = use.observes_groups || !locals.empty() ||
                        llvm::any_of(kernel.args(), [](const auto& a) { return KindOf(a) == ArgumentKind::kLocal; });
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<KernelAbi>> DescribeKernels(llvm::Module& module, const TargetInfo& target) {
  ResourceAnalysis resources;
  std::vector<KernelAbi> kernels;
  for (llvm::Function& kernel : module) {
    if (kernel.isDeclaration() || kernel.getCallingConv() != llvm::CallingConv::SPIR_KERNEL) continue;
    KernelAbi& abi = kernels.emplace_back();
    abi.name = kernel.getName();
    RETURN_IF_ERROR(DescribeArguments(kernel, target, abi));
    RETURN_IF_ERROR(DescribeGroups(kernel, target, abi));
    RETURN_IF_ERROR(DescribeResources(kernel, resources.Of(kernel), target, abi));
    abi.attributes = AttributeText(kernel, abi.required_sub_group_size);
  }
  return kernels;
}

LocalLayout LocalVariableOffsets(llvm::Function& kernel) {
  LocalLayout layout;
  LayOutLocals(ResourceAnalysis().Of(kernel), layout);
  return layout;
}

}  // namespace heddle::frontend
