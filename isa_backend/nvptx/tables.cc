#include "isa_backend/nvptx/tables.h"

#include "absl/strings/str_format.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"

namespace heddle::nvptx {
namespace {

constexpr uint64_t kWordBytes = 8;

// LLVM leaves out the padding of three-element vectors when it prints an initialiser, so it is given plain words.
// Null if a pointer straddles two.
llvm::Constant* AsWords(llvm::Constant* contents, const llvm::DataLayout& layout) {
  llvm::Type* word_type = llvm::Type::getInt64Ty(contents->getContext());
  const uint64_t bytes = layout.getTypeAllocSize(contents->getType());
  std::vector<llvm::Constant*> words;
  for (uint64_t offset = 0; offset < std::max(bytes, kWordBytes); offset += kWordBytes) {
    llvm::Constant* word = llvm::ConstantFoldLoadFromConst(contents, word_type, llvm::APInt(64, offset), layout);
    if (!word) return nullptr;
    words.push_back(llvm::isa<llvm::UndefValue>(word) ? llvm::Constant::getNullValue(word_type) : word);
  }
  return llvm::ConstantArray::get(llvm::ArrayType::get(word_type, words.size()), words);
}

}  // namespace

absl::StatusOr<Table> MoveTable(llvm::GlobalVariable& constant) {
  llvm::Module& module = *constant.getParent();
  if (!constant.hasInitializer())
    return absl::FailedPreconditionError("'" + constant.getName().str() + "' is not defined");
  llvm::Constant* words = AsWords(constant.getInitializer(), module.getDataLayout());
  if (!words) return absl::UnimplementedError("'" + constant.getName().str() + "' holds a misaligned pointer");
  const llvm::Align alignment = std::max(module.getDataLayout().getPreferredAlign(&constant), llvm::Align(kWordBytes));
  const auto declare = [&](const std::string& name) {
    auto* table =
        new llvm::GlobalVariable(module, words->getType(), /*isConstant=*/true, llvm::GlobalValue::ExternalLinkage,
                                 nullptr, name, nullptr, llvm::GlobalValue::NotThreadLocal, ir::kGlobal);
    table->setAlignment(alignment);
    return table;
  };
  const std::string name = absl::StrFormat("__table%d", module.global_size());
  llvm::GlobalVariable* definition = declare(name);
  if (!words->needsRelocation()) return Table{definition, definition, words};

  // Tables may point at each other in a ring. PTX allows that after a declaration, but LLVM refuses to order them. So
  // it is given a stand-in that has the same symbol and that it does not print.
  module.appendModuleInlineAsm(absl::StrFormat(".extern .global .align %d .u64 %s[%d];", alignment.value(), name,
                                               words->getType()->getArrayNumElements()));
  llvm::GlobalVariable* stand_in = declare("\1" + name);
  stand_in->setSection("llvm.metadata");
  return Table{definition, stand_in, words};
}

}  // namespace heddle::nvptx
