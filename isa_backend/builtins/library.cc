#include "isa_backend/builtins/library.h"

#include "bif_library/bif_library.h"
#include "isa_backend/ir/address_space.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Instructions.h"
#include "llvm/Object/Archive.h"

namespace heddle::builtins {
namespace {

class Index {
 public:
  Index() : archive_(llvm::cantFail(llvm::object::Archive::create({embedded::BuiltinArchive(), "builtins"}))) {
    for (const Symbol& symbol : archive_->symbols()) overloads_[UnmangledName(symbol.getName())].push_back(symbol);
  }

  std::optional<LibraryFunction> Find(const Signature& wanted, bool allow_generic) const {
    const auto overloads = overloads_.find(wanted.name);
    if (overloads == overloads_.end()) return std::nullopt;
    const auto accepts = [&](const Parameter& offered, const Parameter& given) {
      return offered.element == given.element && offered.width == given.width &&
             (offered.address_space == given.address_space ||
              (allow_generic && given.address_space && offered.address_space == ir::kGeneric));
    };
    for (const Symbol& symbol : overloads->second) {
      if (llvm::equal(Demangle(symbol.getName())->parameters, wanted.parameters, accepts)) {
        return LibraryFunction{symbol.getName(), llvm::cantFail(llvm::cantFail(symbol.getMember()).getBuffer())};
      }
    }
    return std::nullopt;
  }

 private:
  using Symbol = llvm::object::Archive::Symbol;

  std::unique_ptr<llvm::object::Archive> archive_;
  llvm::StringMap<std::vector<Symbol>> overloads_;
};

void MoveFunction(llvm::Function& function, llvm::Module& destination) {
  function.removeFromParent();
  destination.getFunctionList().push_back(&function);
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  function.setAttributes({});
  function.addFnAttr(llvm::Attribute::AlwaysInline);
  function.setConvergent();
}

// What is still declared and used in a shard is an intrinsic or a primitive.
void MoveSymbolsInUse(llvm::Module& shard, llvm::Module& destination) {
  for (llvm::Function& function : shard) {
    if (function.use_empty()) continue;
    llvm::Value* shared =
        destination.getOrInsertFunction(function.getName(), function.getFunctionType(), function.getAttributes())
            .getCallee();
    function.replaceAllUsesWith(shared);
  }
  for (llvm::GlobalVariable& table : llvm::make_early_inc_range(shard.globals())) {
    if (table.use_empty()) continue;
    table.removeFromParent();
    destination.insertGlobalVariable(&table);
  }
}

}  // namespace

std::optional<LibraryFunction> FindInLibrary(const Signature& signature) {
  static const Index& index = *new Index;
  const bool has_pointer =
      llvm::any_of(signature.parameters, [](const Parameter& p) { return p.address_space.has_value(); });
  const std::optional<LibraryFunction> exact = index.Find(signature, /*allow_generic=*/false);
  return exact || !has_pointer ? exact : index.Find(signature, /*allow_generic=*/true);
}

llvm::Function& Importer::Open(const LibraryFunction& function) {
  std::unique_ptr<llvm::Module>& shard = shards_[function.shard.data()];
  if (!shard) shard = llvm::cantFail(llvm::getLazyBitcodeModule({function.shard, "shard"}, destination_.getContext()));
  return *shard->getFunction(function.symbol);
}

bool Importer::Load(llvm::Function& function) {
  if (!function.isMaterializable()) return false;
  llvm::cantFail(function.materialize());
  loaded_.push_back(&function);
  return true;
}

void Importer::Finish() {
  for (llvm::Function* function : loaded_) MoveFunction(*function, destination_);
  for (auto& [bitcode, shard] : shards_) MoveSymbolsInUse(*shard, destination_);
  loaded_.clear();
  shards_.clear();
}

}  // namespace heddle::builtins
