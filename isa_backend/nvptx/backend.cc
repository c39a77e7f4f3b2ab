#include "isa_backend/nvptx/backend.h"

#include "isa_backend/nvptx/address_spaces.h"
#include "isa_backend/nvptx/choose_layout.h"
#include "isa_backend/nvptx/cooperation.h"
#include "isa_backend/nvptx/entry.h"
#include "isa_backend/nvptx/explain.h"
#include "isa_backend/nvptx/hardware_math.h"
#include "isa_backend/nvptx/machine.h"
#include "isa_backend/nvptx/memory_rules.h"
#include "isa_backend/nvptx/merge/merge_items.h"
#include "isa_backend/nvptx/place_items.h"
#include "isa_backend/nvptx/share_addresses.h"
#include "isa_backend/nvptx/targets.h"
#include "isa_backend/nvptx/unroll_loops.h"
#include "isa_backend/nvptx/widen_accesses.h"
#include "isa_backend/transforms/validate.h"
#include "platform/base/status_macros.h"

namespace heddle::nvptx {
namespace {

using transforms::KernelRequest;
using transforms::PassRunner;

// Instructions of a completely unrolled loop. Only a kernel that has run for a while is worth the compile time.
constexpr unsigned kQuickUnrollBudget = 200;
constexpr unsigned kTunedUnrollBudget = 1000;

constexpr char kSimplify[] = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

absl::StatusOr<Layout> PickLayout(const llvm::Function& kernel, const KernelRequest& request) {
  const std::vector<Layout> layouts = OfferLayouts(SurveyKernel(kernel), request.abi, request.assumptions);
  const size_t index = request.assumptions.tuning;
  if (index >= layouts.size()) return absl::NotFoundError("it has no such tuning");
  return layouts[index];
}

// From the code of a work-item to that of a thread.
absl::Status LayOut(llvm::Function& kernel, const Layout& layout, const KernelRequest& request, PassRunner& passes,
                    const BackendOptions& options) {
  PlaceItems(kernel, layout, request.abi, request.assumptions);
  if (layout.items_per_thread() > 1) {
    RETURN_IF_ERROR(MergeItems(kernel, layout.items, passes));
    RETURN_IF_ERROR(transforms::Validate(kernel, "merging", options.print_stages));
    passes.Run(kernel, kSimplify);
    UnrollShortLoops(kernel, kTunedUnrollBudget, passes);
    passes.Run(kernel, "correlated-propagation,loop-mssa(licm)");
  }
  passes.Run(kernel, kSimplify);
  UnrollLongLoops(kernel, layout.loads_in_flight, passes);
  return absl::OkStatus();
}

void OptimiseAccesses(llvm::Function& kernel, const LaunchAssumptions& assumptions, PassRunner& passes) {
  // Accesses to one address now have one pointer, so the repeated ones go. No instcombine may follow: it would move
  // the distances back into the indices.
  ShareAddresses(kernel, assumptions.small_buffers);
  passes.Run(kernel, "early-cse<memssa>");
  WidenAccesses(kernel, passes, assumptions);
}

}  // namespace

absl::StatusOr<KernelCode> GenerateKernel(llvm::Module& module, const KernelRequest& request,
                                          const BackendOptions& options) {
  PassRunner passes;
  UseApproximations(module);
  LowerAddressSpaceQueries(module);
  ASSIGN_OR_RETURN(llvm::Function * kernel, transforms::FlattenKernel(module, request, passes));
  RETURN_IF_ERROR(transforms::OptimiseKernel(*kernel, passes));
  MarkReadOnlyLoads(*kernel, request.assumptions.disjoint_buffers);
  UnrollShortLoops(*kernel, request.assumptions.global_size ? kTunedUnrollBudget : kQuickUnrollBudget, passes);

  ASSIGN_OR_RETURN(const Layout layout, PickLayout(*kernel, request));
  Explain(*kernel, layout);
  RETURN_IF_ERROR(LayOut(*kernel, layout, request, passes, options));
  RETURN_IF_ERROR(transforms::Validate(*kernel, "laying out", options.print_stages));

  OptimiseAccesses(*kernel, request.assumptions, passes);
  LowerCooperation(*kernel, layout, request.abi.sub_group_size, passes);
  FinishApproximations(*kernel);
  ScopeAtomics(*kernel);
  passes.FreshAnalyses();
  llvm::Function& entry = BuildEntry(*kernel, layout, request);
  RETURN_IF_ERROR(RenumberAddressSpaces(entry));
  passes.Run(module, "function(instsimplify,adce),globaldce");
  RETURN_IF_ERROR(transforms::Validate(entry, "lowering", options.print_stages));

  KernelCode code = {.simd_width = kWarpThreads, .max_units_per_block = layout.max_units_per_block};
  if (!layout.has_groups) code.tile = layout.UnitShape();
  if (layout.threads) code.threads_per_unit = Volume(*layout.threads);
  ASSIGN_OR_RETURN(code.image, Emit(module, ForArgumentBlock(request.target, request.abi.argument_block_bytes),
                                    options.output == transforms::Output::kLlvm));
  return code;
}

}  // namespace heddle::nvptx
