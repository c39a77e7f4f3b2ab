// What a thread knows about itself: the ids and arguments that it starts with, and the values of its other lanes.
#pragma once

#include <array>
#include <vector>

#include "isa_backend/gen/select/context.h"

namespace heddle::gen::select {

class Thread {
 public:
  // Lays out the inputs as GenKernel describes them.
  Thread(const Context& context, const llvm::Function& kernel, const std::vector<uint32_t>& pushed_dwords);

  uint32_t local_id_dimensions() const { return local_ids_.size(); }
  uint32_t inputs_end() const { return inputs_end_; }

  // Returns whether the instruction was one of these.
  bool Select(const llvm::Instruction& instruction);

 private:
  void ReadId(const llvm::Instruction& cast, const llvm::CallInst& call);
  void Lane(const llvm::Instruction& call);
  void Shuffle(const llvm::Instruction& call);
  void Ballot(const llvm::Instruction& call);

  Context context_;
  uint32_t inputs_end_ = hw::kRegisterBytes;
  std::vector<Ref> local_ids_;
  llvm::DenseMap<uint32_t, Ref> arguments_;
};

}  // namespace heddle::gen::select
