#include "isa_backend/gen/lowering/grid.h"

#include <algorithm>
#include <bit>

#include "isa_backend/ir/primitives.h"
#include "llvm/IR/InstIterator.h"
#include "platform/base/arithmetic.h"

namespace heddle::gen::lowering {
namespace {

using ir::CallPrimitive;
using ir::Primitive;
using llvm::Value;

constexpr uint64_t kWidest = 32;
constexpr uint64_t kNarrowest = 8;

bool UsesSubGroups(const llvm::Function& kernel) {
  return llvm::any_of(llvm::instructions(kernel), [](const llvm::Instruction& instruction) {
    const std::optional<Primitive> primitive = ir::CalledPrimitive(instruction);
    return primitive == Primitive::kSubGroupLocalId || primitive == Primitive::kSubGroupId ||
           primitive == Primitive::kShuffle || primitive == Primitive::kBallot ||
           primitive == Primitive::kSubGroupBarrier;
  });
}

uint64_t CountThreads(const Extent& grid, const Extent& tile) {
  uint64_t threads = DivideRoundingUp(Volume(tile), kWidest);
  for (unsigned dimension = 0; dimension < 3; ++dimension)
    threads *= DivideRoundingUp(grid[dimension], tile[dimension]);
  return threads;
}

// Threads that run on from one row into the next, if that saves enough of them. What depends only on the row is then no
// longer scalar.
Extent PackRows(const Extent& grid, const Extent& otherwise) {
  constexpr uint64_t kMostItems = 256;  // Every GPU takes such a group.
  constexpr double kWorthwhile = 0.8;
  Extent best = otherwise;
  double fewest = kWorthwhile * CountThreads(grid, otherwise);
  for (Extent tile = {grid[0], 1, 1}; Volume(tile) <= kMostItems; ++tile[tile[1] < grid[1] ? 1 : 2]) {
    if (CountThreads(grid, tile) >= fewest) continue;
    best = tile;
    fewest = CountThreads(grid, tile);
  }
  return best;
}

// One row where the grid is wide. A narrow grid needs several rows to fill a thread.
Extent ChooseTile(const LaunchAssumptions& assumptions) {
  const Extent& multiple = assumptions.global_size_multiple;
  const bool fills_threads = multiple[0] >= kNarrowest && multiple[0] * multiple[1] >= kWidest;
  const uint64_t columns = fills_threads ? multiple[0] : std::max(multiple[0], kWidest);
  const Extent tile = {columns, std::max<uint64_t>(kWidest / columns, 1), 1};
  const std::optional<Extent>& size = assumptions.global_size ? assumptions.global_size : assumptions.likely_size;
  return size ? PackRows(*size, tile) : tile;
}

unsigned WidthFor(const std::optional<Extent>& local_size) {
  if (!local_size) return kWidest;
  // With one row to a thread, what depends only on the row is scalar, and neighbours can be read as a block.
  if ((*local_size)[0] % kWidest == kWidest / 2) return kWidest / 2;
  return std::clamp(std::bit_ceil(Volume(*local_size)), kNarrowest, kWidest);
}

// Builds each id once, at the start of the kernel. The unused ones are removed later.
class Ids {
 public:
  Ids(llvm::IRBuilderBase& builder, const Grid& grid, const LaunchAssumptions& assumptions) : builder_(builder) {
    // 64-bit arithmetic is emulated, so it is worth avoiding.
    llvm::Type* type = assumptions.small_grid ? builder.getInt32Ty() : builder.getInt64Ty();
    const bool is_small = assumptions.small_grid;
    Value* linear = builder.getInt32(0);
    for (unsigned dimension = 3; dimension-- > 0;) {
      const auto read = [&](Primitive primitive) {
        return builder.CreateTrunc(CallPrimitive(builder, primitive, dimension), type);
      };
      Value* size = read(Primitive::kLocalSize);
      Value* local = read(Primitive::kLocalId);
      Value* in_grid = builder.CreateAdd(builder.CreateMul(read(Primitive::kGroupId), size, "", true, is_small), local,
                                         "", true, is_small);
      global_[dimension] =
          builder.CreateZExt(builder.CreateAdd(in_grid, read(Primitive::kGlobalOffset), "", true, is_small),
                             builder.getInt64Ty(), "", is_small);
      linear = builder.CreateAdd(builder.CreateMul(linear, Dword(size)), Dword(local));
      const uint64_t multiple = assumptions.global_size.value_or(assumptions.global_size_multiple)[dimension];
      if (grid.is_tiled && multiple % (*grid.local_size)[dimension] != 0) {
        Value* is_inside = builder.CreateICmpULT(in_grid, read(Primitive::kGlobalSize));
        exists_ = exists_ ? builder.CreateAnd(exists_, is_inside) : is_inside;
      }
    }
    llvm::CallInst* lane = CallPrimitive(builder, Primitive::kLane);
    lane->addRangeRetAttr({llvm::APInt(32, 0), llvm::APInt(32, grid.width)});
    lane_ = lane;
    sub_group_ = builder.CreateUDiv(CallPrimitive(builder, Primitive::kShuffle, {linear, builder.getInt32(0)}),
                                    builder.getInt32(grid.width));
  }

  Value* Replacement(Primitive primitive, const llvm::CallInst& call) const {
    switch (primitive) {
      case Primitive::kGlobalId:
        return global_[ir::LiteralOperand(call)];
      case Primitive::kSubGroupLocalId:
        return lane_;
      case Primitive::kSubGroupId:
        return sub_group_;
      default:
        return nullptr;
    }
  }

  // Null if every work-item does.
  Value* exists() const { return exists_; }

 private:
  Value* Dword(Value* value) { return builder_.CreateTrunc(value, builder_.getInt32Ty()); }

  llvm::IRBuilderBase& builder_;
  std::array<Value*, 3> global_;
  Value* lane_;
  Value* sub_group_;
  Value* exists_ = nullptr;
};

}  // namespace

Grid ChooseGrid(const llvm::Function& kernel, const KernelAbi& abi, const LaunchAssumptions& assumptions,
                bool for_intel_driver, std::optional<unsigned> width) {
  Grid grid = {.local_size = assumptions.local_size,
               .is_tiled = !for_intel_driver && !abi.observes_groups && !assumptions.local_size,
               .has_all_local_ids = for_intel_driver};
  if (grid.is_tiled) grid.local_size = ChooseTile(assumptions);
  if (abi.required_sub_group_size != 0 || UsesSubGroups(kernel)) width = abi.sub_group_size;
  grid.width = width.value_or(WidthFor(grid.local_size));
  grid.width_is_fixed = width.has_value();
  return grid;
}

void LowerIds(llvm::Function& kernel, const Grid& grid, const LaunchAssumptions& assumptions) {
  llvm::BasicBlock& entry = kernel.getEntryBlock();
  llvm::BasicBlock* body = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel, entry.getNextNode());
  body->splice(body->end(), &entry);
  body->replaceSuccessorsPhiUsesWith(&entry, body);
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(*body)) {
    if (llvm::isa<llvm::AllocaInst>(instruction)) instruction.moveBefore(entry, entry.end());
  }

  llvm::IRBuilder<> builder(&entry);
  const Ids ids(builder, grid, assumptions);
  if (ids.exists()) {
    llvm::BasicBlock* overhang = llvm::BasicBlock::Create(kernel.getContext(), "", &kernel);
    llvm::IRBuilder<>(overhang).CreateRetVoid();
    builder.CreateCondBr(ids.exists(), body, overhang);
  } else {
    builder.CreateBr(body);
  }
  ir::ReplacePrimitives(kernel, [&](llvm::IRBuilderBase&, Primitive primitive, llvm::CallInst& call) {
    return ids.Replacement(primitive, call);
  });
}

analysis::ShapeAnalysis AnalyseShapes(const analysis::BlockOrder& order, const Grid& grid,
                                      const hw::Generation& generation) {
  using analysis::Shape;
  const Shape per_thread = {analysis::Stride::Exact(0), analysis::Stride()};
  // No strides are given, so a result is uniform only if its operands are, and can be computed from scalars.
  const auto seed = [&](Primitive primitive, const llvm::CallInst& call) {
    switch (primitive) {
      case Primitive::kLane:
        return Shape();
      case Primitive::kPrivateMemory:
        return per_thread;
      case Primitive::kLocalId: {
        const unsigned dimension = ir::LiteralOperand(call);
        const Extent size = grid.local_size.value_or(Extent{1, 1, 1});
        return dimension > 0 && size[0] * (dimension == 2 ? size[1] : 1) % grid.width == 0 ? per_thread : Shape();
      }
      default:
        return Shape::Uniform();
    }
  };
  return {order, {grid.width, generation.workarounds.fused_eus ? 2u : 1u}, seed};
}

}  // namespace heddle::gen::lowering
