#include "isa_backend/transforms/pipeline.h"

#include "isa_backend/builtins/linker.h"
#include "isa_backend/frontend/kernels.h"
#include "isa_backend/ir/address_space.h"
#include "isa_backend/ir/primitives.h"
#include "isa_backend/transforms/bind_arguments.h"
#include "isa_backend/transforms/expand_memory_intrinsics.h"
#include "isa_backend/transforms/flatten_helpers.h"
#include "isa_backend/transforms/guard_division.h"
#include "isa_backend/transforms/inline_calls.h"
#include "isa_backend/transforms/lower_images.h"
#include "isa_backend/transforms/lower_range.h"
#include "isa_backend/transforms/place_variables.h"
#include "isa_backend/transforms/scalarise.h"
#include "isa_backend/transforms/specialise.h"
#include "isa_backend/transforms/unroll.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Scalar/InferAddressSpaces.h"
#include "platform/base/status_macros.h"

namespace heddle::transforms {
namespace {

// Unrolling an outer loop can make the length of an inner one constant.
constexpr int kUnrollRounds = 3;

void InferAddressSpaces(llvm::Function& function, PassRunner& passes) {
  llvm::InferAddressSpacesPass(ir::kGeneric).run(function, passes.FreshAnalyses());
}

void KeepOnly(llvm::Function& function, PassRunner& passes) {
  llvm::Module& module = *function.getParent();
  for (llvm::GlobalObject& object : module.global_objects()) {
    if (&object == &function || object.isDeclaration()) continue;
    object.setLinkage(llvm::GlobalValue::InternalLinkage);
    object.setComdat(nullptr);
  }
  passes.Run(module, "globaldce");
}

absl::Status CheckScalar(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    // Building or splitting a vector is only the consequence.
    if (!InvolvesVectors(instruction) || llvm::isa<llvm::InsertElementInst, llvm::ExtractElementInst>(instruction))
      continue;
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    const std::string operation = call ? call->getCalledOperand()->getName().str() : instruction.getOpcodeName();
    return absl::UnimplementedError("the kernel applies " + operation + " to a vector, which is not OpenCL C");
  }
  return absl::OkStatus();
}

// For each load that it hoists, LLVM walks back through all the loops before, in time that is quadratic in their
// number.
void HoistInvariants(llvm::Function& function, PassRunner& passes) {
  constexpr size_t kMaxLoops = 100;
  if (passes.FreshAnalyses().getResult<llvm::LoopAnalysis>(function).getLoopsInPreorder().size() <= kMaxLoops)
    passes.Run(function, "loop-mssa(licm)");
}

void Optimise(llvm::Function& function, PassRunner& passes, bool splits_vectors) {
  passes.Run(function, "sroa");
  InferAddressSpaces(function, passes);
  // Before instcombine, which would find new uses for vectors.
  if (splits_vectors) Scalarise(function, passes);
  passes.Run(function, "early-cse,simplifycfg,instcombine<no-verify-fixpoint>,simplifycfg,loop(loop-rotate)");
  HoistInvariants(function, passes);
  for (int round = 0; round < kUnrollRounds && UnrollConstantLoops(function, passes); ++round) {
    passes.Run(function, "simplifycfg,sroa");
    if (splits_vectors) Scalarise(function, passes);
    passes.Run(function, "early-cse<memssa>,instcombine<no-verify-fixpoint>");
  }
  // After unrolling: sroa splits an array best while it can still see it copied as a whole.
  ExpandMemoryIntrinsics(function);
  // Partial redundancy elimination would make phis, which lose strides where lanes join.
  passes.Run(function, "correlated-propagation,gvn<no-pre;no-load-pre>");
  HoistInvariants(function, passes);
  passes.Run(function, "loop(loop-deletion),dse,instcombine<no-verify-fixpoint>,adce,simplifycfg");
}

}  // namespace

absl::StatusOr<llvm::Function*> FlattenKernel(llvm::Module& module, const KernelRequest& request, PassRunner& passes,
                                              llvm::function_ref<absl::Status(llvm::Function&)> lower_texels) {
  llvm::Function& kernel = *module.getFunction(request.abi.name);
  const auto local_variables = frontend::LocalVariableOffsets(kernel);
  // Before the library, which is optimised already and divides safely. Small bodies also inline faster.
  for (llvm::Function& function : module) GuardDivision(function);
  passes.Run(module, "function(lower-expect,sroa,early-cse,simplifycfg)");
  FlattenHelpers(module);
  RETURN_IF_ERROR(builtins::LinkBuiltins(module, request.target));
  ir::DescribePrimitives(module);

  llvm::Function& function = BindArguments(kernel, request.abi, request.assumptions);
  RETURN_IF_ERROR(InlineCalls(function, IsTexelFunction));
  RETURN_IF_ERROR(LowerImages(function, request.abi, request.assumptions));
  if (lower_texels) RETURN_IF_ERROR(lower_texels(function));
  RETURN_IF_ERROR(InlineCalls(function));
  PlaceLocalVariables(function, local_variables);
  if (request.abi.uses_program_variables) PlaceProgramVariables(function, kernel.arg_size());
  LowerRange(function, request.abi, request.assumptions.is_region);
  KeepOnly(function, passes);
  Specialise(function, request.target, request.abi, request.assumptions);
  return &function;
}

absl::Status OptimiseKernel(llvm::Function& function, PassRunner& passes) {
  Optimise(function, passes, /*splits_vectors=*/true);
  return CheckScalar(function);
}

void OptimiseKeepingVectors(llvm::Function& function, PassRunner& passes) {
  Optimise(function, passes, /*splits_vectors=*/false);
}

}  // namespace heddle::transforms
