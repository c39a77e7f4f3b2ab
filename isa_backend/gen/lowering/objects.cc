#include "isa_backend/gen/lowering/objects.h"

#include <algorithm>
#include <set>

#include "isa_backend/abi/kernel_code.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/ir/initial_value.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::lowering {
namespace {

using ir::Primitive;
using llvm::Value;

// Pushed arguments hold their registers from the start, and cannot be spilled.
constexpr size_t kMaxPushedDwords = 128;
// The argument block and the flat surface have nothing to fall back on.
constexpr size_t kIndispensableSurfaces = 2;

Value* Pointer(llvm::IRBuilderBase& builder, uint64_t address, llvm::Type* type) {
  return builder.Insert(new llvm::IntToPtrInst(builder.getInt64(address), type));
}

// Each lane has its variables side by side, so that one message can take neighbouring dwords.
uint64_t PlacePrivateVariables(llvm::Function& kernel, llvm::IRBuilderBase& builder) {
  std::vector<std::pair<llvm::AllocaInst*, uint64_t>> variables;
  uint64_t bytes = 0;
  llvm::Align alignment(4);
  for (llvm::Instruction& instruction : llvm::instructions(kernel)) {
    auto* variable = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!variable) continue;
    alignment = std::max(alignment, variable->getAlign());
    variables.emplace_back(variable, llvm::alignTo(bytes, variable->getAlign()));
    bytes = variables.back().second + variable->getAllocationSize(kernel.getDataLayout())->getFixedValue();
  }
  if (variables.empty()) return 0;
  bytes = llvm::alignTo(bytes, alignment);
  Value* lane = builder.CreateZExt(ir::CallPrimitive(builder, Primitive::kLane), builder.getInt64Ty());
  Value* base = builder.CreatePtrAdd(ir::CallPrimitive(builder, Primitive::kPrivateMemory, 0U),
                                     builder.CreateMul(lane, builder.getInt64(bytes)));
  for (const auto& [variable, offset] : variables)
    variable->replaceAllUsesWith(builder.CreatePtrAdd(base, builder.getInt64(offset)));
  for (const auto& [variable, offset] : variables) variable->eraseFromParent();
  return bytes;
}

// The indices of the dwords that hold the low halves of the same field in lower dimensions.
std::vector<uint32_t> LowerDimensions(uint32_t index) {
  constexpr uint32_t kLocalSize = offsetof(LaunchHeader, local_size) / 4;
  const uint32_t step = index < kLocalSize ? 2 : 1;
  if (index >= kLocalSize + 3 || index % step != 0) return {};
  std::vector<uint32_t> lower;
  for (uint32_t dimension = index / step % 3; dimension > 0; --dimension) lower.push_back(index - dimension * step);
  return lower;
}

}  // namespace

Objects::Objects(const hw::Generation& generation, const KernelAbi& abi, bool for_intel_driver, GenKernel& result)
    : generation_(generation), abi_(abi), for_intel_driver_(for_intel_driver), result_(result) {
  // That driver writes the state of each image and sampler, used or not.
  for (uint32_t index = 0; for_intel_driver && index < abi.arguments.size(); ++index) {
    if (abi.arguments[index].kind == ArgumentKind::kImage) result.surfaces.push_back({GenSurface::Kind::kImage, index});
    if (abi.arguments[index].kind == ArgumentKind::kSampler) result.samplers.push_back({index});
  }
}

absl::StatusOr<uint32_t> Objects::Include(const llvm::GlobalVariable& constant) {
  if (const auto* known = constants_.find(&constant); known != constants_.end()) return known->second;
  const llvm::DataLayout& layout = constant.getDataLayout();
  const uint64_t offset =
      llvm::alignTo(result_.constants.size(), std::max(layout.getPreferredAlign(&constant), llvm::Align(4)));
  const uint64_t end = offset + layout.getTypeAllocSize(constant.getValueType());
  if (end > kSmallBufferBytes) return absl::ResourceExhaustedError("the program's constants are too large");
  result_.constants.resize(llvm::alignTo(end, 4));
  constants_[&constant] = offset;
  return offset;
}

absl::Status Objects::LayOutConstants(llvm::Function& kernel) {
  const auto relocate = [&](const llvm::GlobalVariable& target, uint64_t pointer_offset) -> absl::StatusOr<uint64_t> {
    result_.constant_pointers.push_back(pointer_offset);
    return Include(target);
  };
  for (llvm::GlobalVariable& constant : kernel.getParent()->globals()) {
    constant.removeDeadConstantUsers();
    if (constant.use_empty() || !constant.hasInitializer()) continue;
    ASSIGN_OR_RETURN(const uint32_t offset, Include(constant));
    RETURN_IF_ERROR(ir::WriteInitialValue(constant, offset, result_.constants, relocate));
  }
  return absl::OkStatus();
}

// Only the arguments of the kernel's source. The program's variables come after those.
bool Objects::IntelDriverBinds(const GenSurface& surface) const {
  return (surface.kind == GenSurface::Kind::kArgument || surface.kind == GenSurface::Kind::kImage) &&
         surface.argument + abi_.uses_program_variables < abi_.arguments.size();
}

std::optional<uint8_t> Objects::Bind(const GenSurface& surface) {
  const bool is_indispensable =
      surface.kind == GenSurface::Kind::kArgumentBlock || surface.kind == GenSurface::Kind::kFlat;
  if (for_intel_driver_ && !is_indispensable && !IntelDriverBinds(surface)) return std::nullopt;
  const size_t index = std::ranges::find(result_.surfaces, surface) - result_.surfaces.begin();
  if (!is_indispensable && index + kIndispensableSurfaces >= generation_.max_binding_table_entries) return std::nullopt;
  if (index == result_.surfaces.size()) result_.surfaces.push_back(surface);
  return index;
}

std::optional<uint8_t> Objects::BindSampler(GenSampler sampler) {
  if (for_intel_driver_ && sampler.argument) sampler.bits = 0;  // It has one state for an argument.
  const size_t index = std::ranges::find(result_.samplers, sampler) - result_.samplers.begin();
  if (index >= generation_.max_samplers) return std::nullopt;
  if (index == result_.samplers.size()) result_.samplers.push_back(sampler);
  return index;
}

uint64_t Objects::PlaceObjects(llvm::Function& kernel) {
  // Addresses of globals hide in constant expressions.
  std::vector<llvm::Instruction*> users = {llvm::pointer_iterator(llvm::inst_begin(kernel)),
                                           llvm::pointer_iterator(llvm::inst_end(kernel))};
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::IRBuilder<> builder(kernel.getContext());
  for (size_t i = 0; i < users.size(); ++i) {
    for (llvm::Use& operand : users[i]->operands()) {
      const auto* phi = llvm::dyn_cast<llvm::PHINode>(users[i]);
      builder.SetInsertPoint(phi ? phi->getIncomingBlock(operand)->getTerminator() : users[i]);
      if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(operand)) {
        operand = users.emplace_back(builder.Insert(expression->getAsInstruction()));
      } else if (const auto* constant = llvm::dyn_cast<llvm::GlobalVariable>(operand)) {
        operand = builder.CreateIntToPtr(builder.CreateAdd(PushedAddress(builder, GenKernel::kConstantsAddressLow),
                                                           builder.getInt64(OffsetOf(*constant))),
                                         constant->getType());
      }
    }
  }
  ir::ReplacePrimitives(kernel, [](llvm::IRBuilderBase& at_call, Primitive primitive, llvm::CallInst& call) -> Value* {
    if (primitive == Primitive::kArguments) return Pointer(at_call, 0, call.getType());
    if (primitive != Primitive::kLocalMemory) return nullptr;
    return Pointer(at_call, uint64_t{kLocalPointerTag} << 32 | ir::LiteralOperand(call), call.getType());
  });
  builder.SetInsertPoint(entry.getFirstNonPHIOrDbgOrAlloca());
  return PlacePrivateVariables(kernel, builder);
}

// Intel's driver fills in a field from its first dimension on, and a pointer from its low half.
std::vector<uint32_t> Objects::PushedTogether(uint32_t index) const {
  // A relocation of 64 bits writes both halves of whatever may be an address.
  if (generation_.needs_relocations && generation_.max_a64_lanes > 0) {
    const bool is_pair = index < GenKernel::kLiteral ? (index | 1) * 4 < abi_.argument_block_bytes
                                                     : index >= GenKernel::kConstantsAddressLow;
    return is_pair ? std::vector{index ^ 1} : std::vector<uint32_t>();
  }
  if (!for_intel_driver_) return {};
  const auto is_high_half = [&](const KernelArgument& argument) {
    return argument.kind != ArgumentKind::kValue && argument.size == 8 && argument.offset + 4 == index * 4;
  };
  if (index * 4 == offsetof(LaunchHeader, printf_buffer) + 4 || std::ranges::any_of(abi_.arguments, is_high_half))
    return {index - 1};
  return LowerDimensions(index);
}

void Objects::PushArguments(llvm::Function& kernel) {
  std::set<uint32_t> pushed;
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
    if (CalledNative(instruction) != Native::kArgument) continue;
    const uint32_t index = ir::LiteralOperand(instruction);
    if (pushed.size() < kMaxPushedDwords || pushed.contains(index) || index >= GenKernel::kImageIsBound ||
        for_intel_driver_) {
      pushed.insert(index);
      for (const uint32_t other : PushedTogether(index)) pushed.insert(other);
      continue;
    }
    llvm::IRBuilder<> builder(&instruction);
    const Access access = {.surface = *Bind({.kind = GenSurface::Kind::kArgumentBlock})};
    instruction.replaceAllUsesWith(
        builder.CreateExtractValue(CallAccess(builder, Native::kLoad, access, builder.getInt32(index * 4)), 0));
    instruction.eraseFromParent();
  }
  result_.pushed_dwords.assign(pushed.begin(), pushed.end());
}

}  // namespace heddle::gen::lowering
