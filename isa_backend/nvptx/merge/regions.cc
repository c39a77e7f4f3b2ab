#include "isa_backend/nvptx/merge/regions.h"

#include "isa_backend/nvptx/place_items.h"
#include "llvm/Analysis/PostDominators.h"

namespace heddle::nvptx {
namespace {

using llvm::BasicBlock;

// Moves the ends outward until nothing enters from the side and no loop is cut.
std::optional<Region> Enclose(BasicBlock* branch, const analysis::BlockOrder& order,
                              const llvm::PostDominatorTree& post_dominators) {
  const auto next = [&](BasicBlock* block) { return post_dominators[block]->getIDom()->getBlock(); };
  const auto is_in_loop_of = [&](BasicBlock* block, BasicBlock* other) {
    const llvm::Loop* loop = order.loops().getLoopFor(other);
    return !loop || loop->contains(block);
  };
  Region region = {.before = branch, .after = next(branch)};
  while (region.after) {
    if (!post_dominators.properlyDominates(region.after, region.before) ||
        !is_in_loop_of(region.before, region.after)) {
      region.after = next(region.after);
      continue;
    }
    region.blocks = BlocksUpTo(llvm::to_vector(llvm::successors(region.before)), region.after);
    const auto is_inside = [&](BasicBlock* block) {
      return order.dominators().properlyDominates(region.before, block);
    };
    if (is_in_loop_of(region.after, region.before) && llvm::all_of(region.blocks, is_inside)) return region;
    region.before = order.dominators()[region.before]->getIDom()->getBlock();
  }
  return std::nullopt;
}

bool Overlap(const Region& earlier, const Region& later) {
  return earlier.before == later.before || earlier.blocks.contains(later.before) ||
         later.blocks.contains(earlier.before);
}

bool Contains(const Region& outer, const Region& inner) {
  return llvm::all_of(inner.blocks, [&](BasicBlock* block) { return outer.blocks.contains(block); });
}

}  // namespace

std::optional<std::vector<Region>> FindDivergentRegions(llvm::Function& kernel, const analysis::BlockOrder& order,
                                                        const analysis::Divergence& divergence) {
  const llvm::PostDominatorTree post_dominators(kernel);
  std::vector<Region> regions;
  for (const analysis::BlockOrder::Node& node : order) {
    if (!node.block || !divergence.HasDivergentBranch(node.block)) continue;
    const auto has_branch = [&](const Region& one) {
      return one.before == node.block || one.blocks.contains(node.block);
    };
    if (llvm::any_of(regions, has_branch)) continue;
    std::optional<Region> region = Enclose(node.block, order, post_dominators);
    if (!region) return std::nullopt;
    std::erase_if(regions,
                  [&](const Region& earlier) { return Overlap(earlier, *region) && Contains(*region, earlier); });
    if (llvm::any_of(regions, [&](const Region& earlier) { return Overlap(earlier, *region); })) return std::nullopt;
    regions.push_back(*std::move(region));
  }
  return regions;
}

Blocks BlocksUpTo(llvm::ArrayRef<BasicBlock*> starts, const BasicBlock* end) {
  Blocks blocks;
  const auto add = [&](auto&& range) {
    blocks.insert_range(llvm::make_filter_range(range, [&](const BasicBlock* block) { return block != end; }));
  };
  add(starts);
  for (size_t visited = 0; visited < blocks.size();) add(llvm::successors(blocks[visited++]));
  return blocks;
}

analysis::ShapeAnalysis ShapesWithinThread(const analysis::BlockOrder& order, const analysis::LockStep& items) {
  return {order, items, [](ir::Primitive primitive, const llvm::CallInst&) {
            analysis::Shape shape = analysis::Shape::Uniform();
            for (const analysis::Axis axis : {analysis::kLanes, analysis::kParts}) {
              if (primitive == kItemInThread[axis]) shape.strides[axis] = {};
            }
            return shape;
          }};
}

}  // namespace heddle::nvptx
