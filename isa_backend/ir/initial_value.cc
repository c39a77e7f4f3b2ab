#include "isa_backend/ir/initial_value.h"

#include <algorithm>

#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/Operator.h"
#include "platform/base/status_macros.h"

namespace heddle::ir {
namespace {

class Writer {
 public:
  Writer(const llvm::GlobalVariable& variable, std::string& block, Relocate relocate)
      : variable_(variable), layout_(variable.getDataLayout()), block_(block), relocate_(relocate) {}

  absl::Status Write(const llvm::Constant& value, uint64_t offset) {
    if (value.isNullValue() || llvm::isa<llvm::UndefValue>(value)) return absl::OkStatus();
    if (const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value)) {
      llvm::copy(data->getRawDataValues(), Room(offset, data->getRawDataValues().size()));
      return absl::OkStatus();
    }
    if (value.getType()->isAggregateType() || value.getType()->isVectorTy()) return WriteElements(value, offset);
    ASSIGN_OR_RETURN(const llvm::APInt bits, BitsOf(value, offset));
    const unsigned bytes = llvm::divideCeil(bits.getBitWidth(), 8);
    llvm::StoreIntToMemory(bits, reinterpret_cast<uint8_t*>(Room(offset, bytes)), bytes);
    return absl::OkStatus();
  }

 private:
  char* Room(uint64_t offset, uint64_t bytes) {
    block_.resize(std::max(block_.size(), offset + bytes));
    return &block_[offset];
  }

  absl::Status WriteElements(const llvm::Constant& value, uint64_t offset) {
    auto* record = llvm::dyn_cast<llvm::StructType>(value.getType());
    for (unsigned i = 0; const llvm::Constant* element = value.getAggregateElement(i); ++i) {
      const uint64_t position = record ? layout_.getStructLayout(record)->getElementOffset(i)
                                       : i * layout_.getTypeAllocSize(element->getType());
      RETURN_IF_ERROR(Write(*element, offset + position));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<llvm::APInt> BitsOf(const llvm::Constant& value, uint64_t offset) {
    if (const auto* literal = llvm::dyn_cast<llvm::ConstantInt>(&value)) return literal->getValue();
    if (const auto* literal = llvm::dyn_cast<llvm::ConstantFP>(&value)) return literal->getValue().bitcastToAPInt();
    if (layout_.getTypeSizeInBits(value.getType()) == layout_.getPointerSizeInBits()) return AddressIn(value, offset);
    return Refusal();
  }

  absl::StatusOr<llvm::APInt> AddressIn(const llvm::Constant& value, uint64_t offset) {
    llvm::APInt displacement(layout_.getPointerSizeInBits(), 0);
    const auto& base = *llvm::cast<llvm::Constant>(
        value.stripAndAccumulateConstantOffsets(layout_, displacement, /*AllowNonInbounds=*/true));
    // A block's literal holds the address of its function, but every call to that is direct.
    if (base.isNullValue() || llvm::isa<llvm::Function>(base)) return displacement;
    if (const auto* target = llvm::dyn_cast<llvm::GlobalVariable>(&base)) {
      ASSIGN_OR_RETURN(const uint64_t start, relocate_(*target, offset));
      return displacement + start;
    }
    const unsigned opcode = llvm::Operator::getOpcode(&base);
    if (opcode != llvm::Instruction::PtrToInt && opcode != llvm::Instruction::IntToPtr) return Refusal();
    ASSIGN_OR_RETURN(const llvm::APInt bits, BitsOf(*llvm::cast<llvm::Constant>(base.getOperand(0)), offset));
    return displacement + bits.zextOrTrunc(displacement.getBitWidth());
  }

  absl::Status Refusal() const {
    return absl::UnimplementedError("the initial value of '" + variable_.getName().str() +
                                    "' is neither a number nor an address");
  }

  const llvm::GlobalVariable& variable_;
  const llvm::DataLayout& layout_;
  std::string& block_;
  Relocate relocate_;
};

}  // namespace

absl::Status WriteInitialValue(const llvm::GlobalVariable& variable, uint64_t offset, std::string& block,
                               Relocate relocate) {
  return Writer(variable, block, relocate).Write(*variable.getInitializer(), offset);
}

}  // namespace heddle::ir
