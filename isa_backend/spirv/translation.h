// What the ids of a module stand for while it is being read.
//
// The input is not trusted. A lookup that fails records an error and returns a stand-in of the kind that was asked for,
// so that the code for one instruction needs no checks between its steps; reading stops after that instruction. Nothing
// is folded as it is built, and whatever else is ill-formed is left to LLVM's verifier.
#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "isa_backend/spirv/binary.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/NoFolder.h"

namespace heddle::spirv {

using Builder = llvm::IRBuilder<llvm::NoFolder>;

class Translation {
 public:
  explicit Translation(llvm::Module& module) : module_(module), builder_(module.getContext()) {}

  llvm::Module& module() const { return module_; }
  llvm::LLVMContext& context() const { return module_.getContext(); }
  Builder& builder() { return builder_; }

  // Keeps the first complaint. Returns a stand-in.
  llvm::Value* Fail(const llvm::Twine& complaint);
  const std::string& error() const { return error_; }

  // `target` is the id of what a pointer type points to.
  void DefineType(uint32_t id, llvm::Type* type, uint32_t target = 0) { types_[id] = {type, target}; }
  llvm::Type* Type(uint32_t id);
  llvm::Type* SizedType(uint32_t id);
  // What a pointer type points to.
  llvm::Type* Target(uint32_t pointer_type);

  void Define(uint32_t id, uint32_t type, llvm::Value* value);
  // A literal sampler is not a constant in the IR, but a call in each function that uses it.
  void DefineSampler(uint32_t id, uint32_t bits) { literal_samplers_[id] = bits; }
  llvm::Value* Value(uint32_t id);
  llvm::Value* Integer(uint32_t id);  // Or a vector of them.
  llvm::Value* Vector(uint32_t id);
  llvm::Value* Pointer(uint32_t id);
  llvm::Constant* Constant(uint32_t id);
  uint64_t Literal(uint32_t id);  // The value of an integer constant.
  llvm::Type* Pointee(uint32_t pointer) { return Target(values_[pointer].type); }
  llvm::SmallVector<llvm::Value*, 4> Values(std::span<const uint32_t> ids);

  void Name(uint32_t id, std::string name) { names_[id] = std::move(name); }
  const std::string& NameOf(uint32_t id) { return names_[id]; }

  // Takes OpDecorate, OpDecorateId or OpGroupDecorate.
  void Decorate(const Instruction& instruction);
  // Each has the decoration's own operands.
  std::vector<Instruction> Decorations(uint32_t id, spv::Decoration kind) const;
  std::optional<Instruction> Decoration(uint32_t id, spv::Decoration kind) const;

 private:
  struct TypeEntry {
    llvm::Type* type = nullptr;
    uint32_t target = 0;
  };
  struct ValueEntry {
    llvm::Value* value = nullptr;
    uint32_t type = 0;
  };

  llvm::Value* OfKind(uint32_t id, bool (llvm::Type::*is_kind)() const, llvm::Type* stand_in);

  llvm::Value* MakeSampler(uint32_t bits);

  llvm::Module& module_;
  Builder builder_;
  std::string error_;
  std::unordered_map<uint32_t, TypeEntry> types_;
  std::unordered_map<uint32_t, ValueEntry> values_;
  std::unordered_map<uint32_t, uint32_t> literal_samplers_;
  std::unordered_map<uint32_t, std::string> names_;
  std::unordered_map<uint32_t, std::vector<Instruction>> decorations_;
};

// Each translates one family of instructions at the builder's position, and returns null for any other instruction.
// For one that has no result, they return some value all the same.
llvm::Value* TranslateArithmetic(Translation& t, const Instruction& instruction);
llvm::Value* TranslateConversion(Translation& t, const Instruction& instruction);
llvm::Value* TranslateComposite(Translation& t, const Instruction& instruction);
llvm::Value* TranslateMemory(Translation& t, const Instruction& instruction);
llvm::Value* TranslateAtomic(Translation& t, const Instruction& instruction);
llvm::Value* TranslateGroup(Translation& t, const Instruction& instruction);
llvm::Value* TranslateImage(Translation& t, const Instruction& instruction);
// The operands start with the number of an instruction of OpenCL.std.
llvm::Value* TranslateExtended(Translation& t, const Instruction& instruction);

}  // namespace heddle::spirv
