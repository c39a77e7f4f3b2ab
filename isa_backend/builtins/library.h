// The compiled builtin library: an archive of small bitcode shards.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "isa_backend/builtins/signature.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/Module.h"

namespace heddle::builtins {

struct LibraryFunction {
  llvm::StringRef symbol;
  llvm::StringRef shard;  // Bitcode.
};

// The overload that takes exactly these parameters, or else one that takes generic pointers in place of some.
std::optional<LibraryFunction> FindInLibrary(const Signature& signature);

// Moves library functions into one module. Until Finish, they stay in their shards and calls cross modules.
class Importer {
 public:
  explicit Importer(llvm::Module& destination) : destination_(destination) {}

  llvm::Module& destination() const { return destination_; }

  // Opens the function's shard, but does not read its body.
  llvm::Function& Open(const LibraryFunction& function);
  // Reads the body of a function in an open shard. Returns false if there is nothing left to read.
  bool Load(llvm::Function& function);
  // Moves what was loaded, and the tables that it uses, into the destination as internal symbols.
  void Finish();

 private:
  llvm::Module& destination_;
  llvm::MapVector<const char*, std::unique_ptr<llvm::Module>> shards_;
  std::vector<llvm::Function*> loaded_;
};

}  // namespace heddle::builtins
