#include "isa_backend/builtins/printf.h"

#include <bit>
#include <utility>

#include "isa_backend/abi/printf_buffer.h"
#include "isa_backend/frontend/location.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "platform/base/status_macros.h"

namespace heddle::builtins {
namespace {

constexpr char kBeginRecord[] = "_Z14__printf_beginjj";
constexpr llvm::Align kRecordAlignment = llvm::Align::Constant<4>();

// Kept in the module's metadata, so that a saved program can be linked again.
class StringTable {
 public:
  explicit StringTable(llvm::Module& module)
      : context_(module.getContext()), strings_(*module.getOrInsertNamedMetadata("heddle.printf_strings")) {}

  uint32_t IndexOf(llvm::StringRef text) {
    const auto [entry, is_new] = indices_.try_emplace(text, strings_.getNumOperands());
    if (is_new) strings_.addOperand(llvm::MDNode::get(context_, llvm::MDString::get(context_, text)));
    return entry->second;
  }

  std::vector<std::string> Strings() const {
    std::vector<std::string> strings;
    for (const llvm::MDNode* node : strings_.operands())
      strings.emplace_back(llvm::cast<llvm::MDString>(node->getOperand(0))->getString());
    return strings;
  }

 private:
  llvm::LLVMContext& context_;
  llvm::NamedMDNode& strings_;
  llvm::StringMap<uint32_t> indices_;
};

// Removes the format up to its next conversion and returns that letter, or zero.
char TakeConversion(llvm::StringRef& format) {
  for (char letter = '%'; letter == '%';) {
    format = format.split('%').second;
    const size_t position = format.find_first_of("diouxXfFeEgGaAcsp%");
    if (position == llvm::StringRef::npos) break;
    letter = format[position];
    format = format.drop_front(position + 1);
    if (letter != '%') return letter;
  }
  return 0;
}

class PrintfLowering {
 public:
  explicit PrintfLowering(llvm::Module& module) : module_(module), table_(module) {}

  absl::Status Lower(llvm::CallInst& call) {
    llvm::IRBuilder<> builder(&call);
    std::vector<llvm::Value*> fields;
    llvm::StringRef format;
    llvm::getConstantStringInfo(call.getArgOperand(0), format);
    for (const llvm::Use& argument : llvm::drop_begin(call.args())) {
      const llvm::Type* element = argument->getType()->getScalarType();
      if (call.isByValArgument(argument.getOperandNo()) || !element->isSingleValueType() || element->isTargetExtTy() ||
          element->getScalarSizeInBits() > 64) {
        return absl::FailedPreconditionError(
            frontend::ErrorAt(*call.getFunction(), "printf takes only numbers, vectors and pointers"));
      }
      AppendArgument(builder, argument, TakeConversion(format), fields);
    }
    call.replaceAllUsesWith(WriteRecord(builder, StringIndex(builder, call.getArgOperand(0)), fields));
    call.eraseFromParent();
    return absl::OkStatus();
  }

  std::vector<std::string> Strings() const { return table_.Strings(); }

 private:
  void AppendArgument(llvm::IRBuilder<>& builder, llvm::Value* value, char conversion,
                      std::vector<llvm::Value*>& fields) {
    auto kind = value->getType()->isFPOrFPVectorTy() ? PrintfArgumentKind::kFloat : PrintfArgumentKind::kInteger;
    if (value->getType()->isPointerTy()) {
      const bool is_string =
          conversion == 's' || (conversion == 0 && value->getType()->getPointerAddressSpace() == ir::kConstant);
      kind = is_string ? PrintfArgumentKind::kString : PrintfArgumentKind::kPointer;
      value = is_string ? StringIndex(builder, value) : builder.CreatePtrToInt(value, builder.getInt64Ty());
    }
    const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
    const PrintfArgumentHeader header = {
        .kind = kind,
        .element_bytes = static_cast<uint8_t>(value->getType()->getScalarSizeInBits() / 8),
        .element_count = static_cast<uint16_t>(vector ? vector->getNumElements() : 1),
    };
    fields.insert(fields.end(), {builder.getInt32(std::bit_cast<uint32_t>(header)), value});
  }

  uint64_t FieldBytes(const llvm::Value* field) const {
    return llvm::alignTo(module_.getDataLayout().getTypeStoreSize(field->getType()), kRecordAlignment);
  }

  // Returns what printf does.
  llvm::Value* WriteRecord(llvm::IRBuilder<>& builder, llvm::Value* format, llvm::ArrayRef<llvm::Value*> fields) {
    uint64_t bytes = sizeof(PrintfRecordHeader);
    for (const llvm::Value* field : fields) bytes += FieldBytes(field);
    const llvm::FunctionCallee begin = module_.getOrInsertFunction(kBeginRecord, builder.getPtrTy(ir::kGlobal),
                                                                   builder.getInt32Ty(), builder.getInt32Ty());
    llvm::Value* record = builder.CreateCall(begin, {builder.getInt32(bytes), format});
    llvm::Value* fits = builder.CreateIsNotNull(record);
    llvm::Value* result = builder.CreateSelect(fits, builder.getInt32(0), builder.getInt32(-1));

    builder.SetInsertPoint(llvm::SplitBlockAndInsertIfThen(fits, builder.GetInsertPoint(), /*Unreachable=*/false));
    uint64_t offset = sizeof(PrintfRecordHeader);
    for (llvm::Value* field : fields) {
      builder.CreateAlignedStore(field, builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), record, offset),
                                 kRecordAlignment);
      offset += FieldBytes(field);
    }
    return result;
  }

  llvm::Value* StringIndex(llvm::IRBuilder<>& builder, llvm::Value* pointer) {
    if (llvm::StringRef text; llvm::getConstantStringInfo(pointer, text)) return builder.getInt32(table_.IndexOf(text));
    if (pointer->getType() != builder.getPtrTy(ir::kConstant)) return builder.getInt32(kUnknownPrintfString);
    if (!lookup_) lookup_ = CreateLookup();
    return builder.CreateCall(lookup_, pointer);
  }

  // For a string that comes through a variable, a parameter or a table: a function that compares a pointer with each
  // string in the program. It folds away wherever optimisation reveals the pointer.
  llvm::Function* CreateLookup() {
    llvm::IRBuilder<> builder(module_.getContext());
    auto* type = llvm::FunctionType::get(builder.getInt32Ty(), builder.getPtrTy(ir::kConstant), /*isVarArg=*/false);
    auto* lookup = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, "heddle.string_index", module_);
    builder.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "", lookup));
    llvm::Value* index = builder.getInt32(kUnknownPrintfString);
    for (llvm::GlobalVariable& variable : module_.globals()) {
      llvm::StringRef text;
      if (variable.getAddressSpace() != ir::kConstant || !IsCharArray(variable) ||
          !llvm::getConstantStringInfo(&variable, text))
        continue;
      index = builder.CreateSelect(builder.CreateICmpEQ(lookup->getArg(0), &variable),
                                   builder.getInt32(table_.IndexOf(text)), index);
    }
    builder.CreateRet(index);
    return lookup;
  }

  static bool IsCharArray(const llvm::GlobalVariable& variable) {
    return variable.getValueType()->isArrayTy() && variable.getValueType()->getArrayElementType()->isIntegerTy(8);
  }

  llvm::Module& module_;
  StringTable table_;
  llvm::Function* lookup_ = nullptr;
};

}  // namespace

absl::StatusOr<std::vector<std::string>> LowerPrintf(llvm::Module& module) {
  PrintfLowering lowering(module);
  llvm::Function* printf = module.getFunction("printf");
  if (!printf || !printf->isDeclaration()) return lowering.Strings();
  for (llvm::User* user : llvm::to_vector(printf->users())) {
    auto* call = llvm::dyn_cast<llvm::CallInst>(user);
    if (!call || call->arg_empty() || !call->getArgOperand(0)->getType()->isPointerTy() ||
        !call->getType()->isIntegerTy(32)) {
      return absl::FailedPreconditionError(frontend::ErrorAt(*printf, "'printf' is declared with the wrong type"));
    }
    RETURN_IF_ERROR(lowering.Lower(*call));
  }
  printf->eraseFromParent();
  return lowering.Strings();
}

}  // namespace heddle::builtins
