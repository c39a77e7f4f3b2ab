#pragma once

#include <unordered_map>
#include <utility>
#include <vector>

#include "isa_backend/spirv/translation.h"

namespace heddle::spirv {

// Holds a parameter's name, which the context would discard from the value itself.
inline constexpr char kNameAttribute[] = "heddle-name";

// Translates the instructions between an OpFunction and its OpFunctionEnd.
class FunctionBody {
 public:
  FunctionBody(Translation& t, llvm::Function& function) : t_(t), function_(function) {}

  // Returns false for an instruction that it does not know.
  bool Add(const Instruction& instruction);
  void Finish();

  // The labels that have been branched to for the first time since the last call.
  std::vector<uint32_t> TakeNewTargets() { return std::exchange(new_targets_, {}); }

 private:
  llvm::BasicBlock* Block(uint32_t label);
  void AddParameter(const Instruction& in);
  void AddVariable(const Instruction& in);
  void StartBlock(uint32_t label);
  llvm::Value* TranslateFlow(const Instruction& in);
  llvm::Value* Switch(const Instruction& in);
  llvm::Value* Call(const Instruction& in);

  Translation& t_;
  llvm::Function& function_;
  unsigned parameter_count_ = 0;
  std::vector<uint32_t> new_targets_;
  std::unordered_map<uint32_t, llvm::BasicBlock*> blocks_;
  std::vector<std::pair<llvm::PHINode*, Instruction>> phis_;
};

}  // namespace heddle::spirv
