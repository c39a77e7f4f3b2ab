// The driver's printf buffer starts with the number of bytes in use, that dword included. A record is the host's
// address of the format, and then for each argument a dword for its type, one for its length if it is a vector, and its
// value.
#include "isa_backend/gen/lowering/intel_printf.h"

#include <bit>
#include <map>

#include "absl/strings/str_replace.h"
#include "isa_backend/abi/gen_kernel.h"
#include "isa_backend/abi/printf_buffer.h"
#include "isa_backend/builtins/printf.h"
#include "isa_backend/builtins/signature.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/ir/primitives.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::lowering {
namespace {

using llvm::Value;

constexpr uint32_t kPrintfBufferBytes = 4 << 20;
constexpr llvm::Align kDwordAlignment = llvm::Align::Constant<4>();

// The driver's numbers for the types of arguments.
constexpr uint32_t kStringType = 5;
constexpr uint32_t kPointerType = 7;
uint32_t TypeNumber(const llvm::Type* type) {
  const llvm::Type* element = type->getScalarType();
  const uint32_t log_bytes = std::countr_zero(element->getScalarSizeInBits() / 8);
  if (type->isVectorTy()) return (element->isIntegerTy() ? 9 : 11) + log_bytes;
  if (element->isIntegerTy()) return log_bytes == 3 ? 6 : 1 + log_bytes;
  return log_bytes == 3 ? 8 : 4;
}

class PrintfTranslator {
 public:
  explicit PrintfTranslator(std::vector<std::string> strings) : strings_(std::move(strings)) {}

  // `begin` claims a record of Heddle's own kind, which the stores after it fill in.
  void Translate(llvm::CallInst& begin) {
    llvm::IRBuilder<> builder(&begin);
    fields_.clear();
    bytes_ = 0;
    Append(StringAddress(builder, begin.getArgOperand(1), true), 8);
    const llvm::SmallVector<Value*> stored = TakeStoredValues(begin);
    for (size_t i = 0; i + 1 < stored.size(); i += 2) {
      const uint32_t header = llvm::cast<llvm::ConstantInt>(stored[i])->getZExtValue();
      AppendArgument(builder, std::bit_cast<PrintfArgumentHeader>(header).kind, stored[i + 1]);
    }
    Value* record = Claim(builder);
    builder.SetInsertPoint(
        llvm::SplitBlockAndInsertIfThen(builder.CreateIsNotNull(record), begin.getIterator(), false));
    for (const auto& [offset, value] : fields_)
      builder.CreateAlignedStore(value, builder.CreatePtrAdd(record, builder.getInt64(offset)), kDwordAlignment);
    begin.replaceAllUsesWith(record);
    begin.eraseFromParent();
  }

  const std::string& text() const { return text_; }

 private:
  static llvm::SmallVector<Value*> TakeStoredValues(llvm::CallInst& begin) {
    std::map<uint64_t, Value*> by_offset;
    for (llvm::User* user : begin.users()) {
      auto* place = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
      if (!place) continue;
      auto* store = llvm::cast<llvm::StoreInst>(place->user_back());
      by_offset[llvm::cast<llvm::ConstantInt>(place->getOperand(1))->getZExtValue()] = store->getValueOperand();
      store->eraseFromParent();
    }
    return llvm::to_vector(llvm::make_second_range(by_offset));
  }

  void Append(Value* value, uint32_t bytes) {
    fields_.emplace_back(bytes_, value);
    bytes_ += bytes;
  }

  void AppendArgument(llvm::IRBuilderBase& builder, PrintfArgumentKind kind, Value* value) {
    if (kind == PrintfArgumentKind::kString) value = StringAddress(builder, value, false);
    if (value->getType()->getScalarType()->isHalfTy())
      value = builder.CreateFPExt(value, value->getType()->getWithNewType(builder.getFloatTy()));
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
    Append(builder.getInt32(kind == PrintfArgumentKind::kString    ? kStringType
                            : kind == PrintfArgumentKind::kPointer ? kPointerType
                                                                   : TypeNumber(value->getType())),
           4);
    if (vector) Append(builder.getInt32(vector->getNumElements()), 4);
    // Narrow elements are packed, and then padded to a dword each.
    Append(value, std::max(value->getType()->getScalarSizeInBits() / 8, 4u) * (vector ? vector->getNumElements() : 1));
  }

  // The driver would read past a record that does not fit, so such a claim is taken back.
  Value* Claim(llvm::IRBuilderBase& builder) const {
    Value* buffer = ir::CallPrimitive(builder, ir::Primitive::kPrintfBuffer);
    const auto update = [&](llvm::AtomicRMWInst::BinOp operation, Value* operand) {
      return builder.CreateAtomicRMW(operation, buffer, operand, kDwordAlignment, llvm::AtomicOrdering::Monotonic);
    };
    Value* start = update(llvm::AtomicRMWInst::Add, builder.getInt32(bytes_));
    Value* fits = builder.CreateICmpULE(start, builder.getInt32(kPrintfBufferBytes - bytes_));
    update(llvm::AtomicRMWInst::UMin, builder.CreateSelect(fits, builder.getInt32(UINT32_MAX), start));
    return builder.CreateSelect(fits, builder.CreatePtrAdd(buffer, start),
                                llvm::Constant::getNullValue(buffer->getType()));
  }

  // The driver takes a backslash in a format for the start of an escape.
  uint32_t OffsetOf(size_t index, bool is_format) {
    const auto [entry, is_new] = offsets_.try_emplace({index, is_format}, text_.size());
    if (is_new) text_ += (is_format ? absl::StrReplaceAll(strings_[index], {{"\\", "\\\\"}}) : strings_[index]) + '\0';
    return entry->second;
  }

  Value* StringAddress(llvm::IRBuilderBase& builder, Value* index, bool is_format) {
    const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(index);
    Value* offset = builder.getInt64(0);
    for (size_t i = 0; i < strings_.size(); ++i) {
      if (literal && !literal->equalsInt(i)) continue;
      offset = builder.CreateSelect(builder.CreateICmpEQ(index, builder.getInt32(i)),
                                    builder.getInt64(OffsetOf(i, is_format)), offset);
    }
    return builder.CreateAdd(PushedAddress(builder, GenKernel::kStringsAddressLow), offset);
  }

  std::vector<std::string> strings_;
  std::string text_ = std::string(1, '\0');  // It starts with the empty string, which stands for unknown ones.
  std::map<std::pair<size_t, bool>, uint32_t> offsets_;
  // Of the current record.
  std::vector<std::pair<uint32_t, Value*>> fields_;
  uint32_t bytes_ = 0;
};

}  // namespace

absl::StatusOr<std::string> TranslatePrintf(llvm::Module& module) {
  llvm::Function* begin = nullptr;
  for (llvm::Function& function : module) {
    if (builtins::UnmangledName(function.getName()) == "__printf_begin") begin = &function;
  }
  if (!begin) return "";
  ASSIGN_OR_RETURN(std::vector<std::string> strings, builtins::LowerPrintf(module));
  PrintfTranslator translator(std::move(strings));
  for (llvm::User* call : llvm::to_vector(begin->users())) translator.Translate(*llvm::cast<llvm::CallInst>(call));
  return translator.text();
}

}  // namespace heddle::gen::lowering
