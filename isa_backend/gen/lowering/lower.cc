#include "isa_backend/gen/lowering/lower.h"

#include "isa_backend/gen/lowering/arguments.h"
#include "isa_backend/gen/lowering/bindings.h"
#include "isa_backend/gen/lowering/expand_floats.h"
#include "isa_backend/gen/lowering/expand_integers.h"
#include "isa_backend/gen/lowering/generic_accesses.h"
#include "isa_backend/gen/lowering/intel_printf.h"
#include "isa_backend/gen/lowering/lower_memory.h"
#include "isa_backend/gen/lowering/lower_texels.h"
#include "isa_backend/gen/lowering/native.h"
#include "isa_backend/gen/lowering/objects.h"
#include "isa_backend/gen/lowering/split_integers.h"
#include "isa_backend/gen/lowering/split_structs.h"
#include "isa_backend/gen/lowering/uniform_terms.h"
#include "isa_backend/gen/lowering/unroll_loops.h"
#include "isa_backend/gen/lowering/wide_atomics.h"
#include "isa_backend/transforms/bind_arguments.h"
#include "isa_backend/transforms/canonicalise_flow.h"
#include "isa_backend/transforms/emulate_doubles.h"
#include "isa_backend/transforms/pack_narrow_accesses.h"
#include "isa_backend/transforms/specialise.h"
#include "isa_backend/transforms/validate.h"
#include "llvm/IR/InstIterator.h"
#include "platform/base/status_macros.h"

namespace heddle::gen::lowering {
namespace {

// licm sinks what only a loop's exit needs, but a message's struct has no variable in which to leave the loop.
void KeepPartsWithMessages(llvm::Function& kernel) {
  for (llvm::Instruction& message : llvm::instructions(kernel)) {
    if (CalledNative(message) < Native::kLoad) continue;
    for (llvm::User* user : message.users()) {
      if (auto* part = llvm::dyn_cast<llvm::ExtractValueInst>(user)) part->moveAfter(&message);
    }
  }
}

}  // namespace

absl::StatusOr<LoweredKernel> Lower(llvm::Module& module, const transforms::KernelRequest& request,
                                    const hw::Generation& generation, const Options& options) {
  transforms::PassRunner passes;
  LoweredKernel result;
  Bindings bindings(generation, request.abi, options.for_intel_driver, result.description);
  if (options.for_intel_driver) {
    ASSIGN_OR_RETURN(result.description.strings, TranslatePrintf(module));
  }
  const auto lower_texels = [&](llvm::Function& function) {
    return LowerTexels(function, request, options.for_intel_driver, bindings);
  };
  ASSIGN_OR_RETURN(result.function, transforms::FlattenKernel(module, request, passes, lower_texels));
  llvm::Function& kernel = *result.function;
  if (options.for_intel_driver) {
    KeepCopiesOfStructs(kernel);
    ReadArguments(kernel);  // Before the optimiser can merge two loads into one from an offset that varies.
  }
  // A surface starts at its argument, so it cannot serve a pointer into the middle of an allocation.
  const bool small_buffers = request.assumptions.small_buffers && request.assumptions.whole_buffers;

  result.grid = ChooseGrid(kernel, request.abi, request.assumptions, options.for_intel_driver, options.width);
  LowerIds(kernel, result.grid, request.assumptions);
  LaunchAssumptions dispatched = request.assumptions;
  dispatched.local_size = result.grid.local_size;
  transforms::Specialise(kernel, request.target, request.abi, dispatched);
  RETURN_IF_ERROR(transforms::OptimiseKernel(kernel, passes));
  UnrollSmallLoops(kernel, result.grid, generation, passes);
  transforms::PackNarrowAccesses(kernel, passes, small_buffers);
  DispatchGenericAccesses(kernel);
  ExpandWideAtomics(kernel);
  transforms::CanonicaliseFlow(kernel, passes);
  RETURN_IF_ERROR(transforms::Validate(kernel, "optimisation", options.print_stages));

  // While pointers still lead to their objects, and before expansions split the blocks that hold neighbours.
  ASSIGN_OR_RETURN(const ConstantOffsets constants, LayOutConstants(kernel, result.description));
  RETURN_IF_ERROR(LowerMemory(kernel, result.grid, generation, small_buffers, constants, bindings, passes));
  RETURN_IF_ERROR(transforms::EmulateDoubles(kernel, request.target, passes));
  transforms::ReadArgumentBlock(kernel, request.abi);
  ReadArguments(kernel);
  result.private_bytes = PlaceObjects(kernel, constants);
  RETURN_IF_ERROR(transforms::Validate(kernel, "lowering memory", options.print_stages));

  SplitStructs(kernel);
  ExpandFloatOperations(kernel, generation);
  ExpandIntegerOperations(kernel, generation);
  // Nothing that folds constants: it would hide the placed addresses in constant expressions again.
  passes.Run(kernel, "adce");
  RETURN_IF_ERROR(SplitIntegers(kernel));
  // Not instcombine, which would bring back what has just been expanded.
  passes.Run(kernel, "instsimplify,early-cse,bdce,adce,loop-mssa(licm<no-allowspeculation>),instsimplify");
  KeepPartsWithMessages(kernel);
  passes.Run(kernel, "early-cse");
  result.description.pushed_dwords = PushArguments(kernel, generation, request.abi, options.for_intel_driver, bindings);
  transforms::CanonicaliseFlow(kernel, passes);
  GatherUniformTerms(kernel, result.grid, generation, passes);
  RETURN_IF_ERROR(transforms::Validate(kernel, "splitting integers", options.print_stages));
  return result;
}

}  // namespace heddle::gen::lowering
