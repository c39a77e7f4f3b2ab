// No model of the GPU predicts the fastest layout well, so this offers a few for each kind of kernel and the runtime
// races them. Each row of the tables was the fastest, or nearly, for some kernel on an H100.
#include "isa_backend/nvptx/choose_layout.h"

#include <algorithm>
#include <bit>
#include <span>

namespace heddle::nvptx {
namespace {

// Fills a multiprocessor with half of the blocks that it has room for.
constexpr unsigned kBlockThreads = 128;
// Smaller work-groups lose more to conflicts in local memory than they gain.
constexpr unsigned kMinGroupThreads = 16;

constexpr Extent kRow = {kBlockThreads, 1, 1};
constexpr Extent kWide = {32, 4, 1};
constexpr Extent kSquare = {8, 16, 1};

// clang-format off
// A GPU starts about one block in each cycle, and needs several loads from each thread to keep its memory busy.
constexpr Layout kStraightInOneDimension[] = {
    {.threads = Extent{256, 1, 1}},
    {.threads = kRow, .items = {4, 1}},
    {.threads = kRow, .items = {4, 1}, .is_spread = true},
    {.threads = kRow, .items = {2, 1}},
    {.threads = kRow, .items = {2, 1}, .is_spread = true},
    {.threads = kRow, .items = {8, 1}},
    {.threads = kRow, .items = {16, 1}},
};

// There may be few work-items, which then need small blocks and long stretches of loads.
constexpr Layout kLoopingInOneDimension[] = {
    {.threads = Extent{64, 1, 1}},
    {.threads = Extent{32, 1, 1}, .loads_in_flight = 64},
    {.threads = kRow, .loads_in_flight = 32},
    {.threads = kRow, .items = {2, 1}},
    {.threads = kRow, .items = {4, 1}, .loads_in_flight = 16},
    {.threads = kRow, .items = {2, 1}, .is_spread = true},
    {.threads = kRow, .items = {4, 1}, .is_spread = true},
    {.threads = Extent{256, 1, 1}},
};

// Neighbours in a stencil read the same elements.
constexpr Layout kStraightInTwoDimensions[] = {
    {.threads = Extent{32, 8, 1}},
    {.threads = kWide, .items = {2, 4}},
    {.threads = kWide, .items = {2, 4}, .is_spread = true},
    {.threads = kWide, .items = {1, 2}},
    {.threads = kWide, .items = {1, 4}},
    {.threads = kWide, .items = {1, 8}},
    {.threads = kWide, .items = {4, 1}},
    {.threads = kWide, .items = {4, 2}},
    {.threads = Extent{8, 32, 1}, .is_transposed = true},
};

// In a product of matrices, a square of work-items shares a row's and a column's worth of loads.
constexpr Layout kLoopingInTwoDimensions[] = {
    {.threads = Extent{32, 8, 1}},
    {.threads = kSquare, .items = {4, 4}, .loads_in_flight = 32},
    {.threads = kWide, .items = {2, 4}, .loads_in_flight = 16},
    {.threads = kSquare, .items = {8, 8}, .loads_in_flight = 64},
    {.threads = kWide, .items = {4, 4}, .loads_in_flight = 32},
    {.threads = kWide, .items = {1, 4}, .loads_in_flight = 16},
    {.threads = kWide, .items = {1, 2}},
    {.threads = kWide, .items = {4, 1}, .is_spread = true},
    {.threads = kSquare, .is_transposed = true, .items = {4, 4}, .loads_in_flight = 32},
    {.threads = Extent{4, 32, 1}, .is_transposed = true},
};

// Fewer threads wait at each barrier, and in a group of one warp none do.
constexpr Layout kGroupsInOneDimension[] = {
    {},
    {.items = {2, 1}, .is_spread = true},
    {.items = {4, 1}, .is_spread = true},
    {.items = {8, 1}, .is_spread = true},
    {.items = {16, 1}, .is_spread = true},
    {.items = {2, 1}},
    {.items = {4, 1}},
    {.loads_in_flight = 32},
};

constexpr Layout kGroupsInTwoDimensions[] = {
    {},
    {.items = {1, 4}},
    {.items = {1, 2}},
    {.items = {1, 8}},
    {.items = {1, 16}, .loads_in_flight = 32},
    {.items = {2, 2}},
    {.items = {2, 4}},
    {.items = {4, 4}, .loads_in_flight = 32},
    {.loads_in_flight = 32},
};
// clang-format on

std::optional<Layout> FitToGroup(Layout layout, const Extent& size, const Survey& survey) {
  if (size[0] % layout.items[0] != 0 || size[1] % layout.items[1] != 0) return std::nullopt;
  layout.threads = {size[0] / layout.items[0], size[1] / layout.items[1], size[2]};
  const uint64_t threads = Volume(*layout.threads);
  if (threads < kMinGroupThreads && layout.items_per_thread() > 1) return std::nullopt;
  if (kWarpThreads % threads == 0 && !survey.synchronises_by_hand) layout.max_units_per_block = kBlockThreads / threads;
  return layout;
}

// Threads that the range has no use for in one dimension go to the next.
std::optional<Layout> FitToRange(Layout layout, const std::optional<Extent>& range) {
  layout.has_groups = false;
  uint64_t spare = 1;
  for (unsigned dimension = 0; range && dimension < 3; ++dimension) {
    const uint64_t needed = (*range)[dimension] / layout.items_along(dimension);
    if (needed == 0) return std::nullopt;
    uint64_t& threads = (*layout.threads)[dimension];
    const uint64_t offered = threads * spare;
    threads = std::bit_ceil(std::min(offered, needed));
    spare = offered / threads;
  }
  return layout;
}

struct Menu {
  std::span<const Layout> rows;
  // Work-items times instructions. Past it, merging costs more compile time than it gains: work-items in a row share
  // little, those in a square much, and the ids within a group fold to constants.
  unsigned budget;
};

Menu ForGroups(const Extent& local_size) {
  if (local_size[1] == 1) return {kGroupsInOneDimension, 1800};
  return {kGroupsInTwoDimensions, 3000};
}

Menu ForTiles(const Survey& survey, const LaunchAssumptions& assumptions) {
  if (assumptions.global_size ? (*assumptions.global_size)[1] == 1 : assumptions.work_dim < 2)
    return survey.has_loops ? Menu{kLoopingInOneDimension, 1000} : Menu{kStraightInOneDimension, 1000};
  return survey.has_loops ? Menu{kLoopingInTwoDimensions, 2500} : Menu{kStraightInTwoDimensions, 2000};
}

}  // namespace

std::vector<Layout> OfferLayouts(const Survey& survey, const KernelAbi& abi, const LaunchAssumptions& assumptions) {
  const std::optional<Extent>& local_size = assumptions.local_size;
  if (abi.observes_groups && (!local_size || survey.has_assembly)) return {Layout()};
  // Local and group ids follow cheaply from global ones, since the local size is a constant.
  const bool has_groups = abi.observes_groups && survey.NeedsGroups();
  const Menu menu = has_groups ? ForGroups(*local_size) : ForTiles(survey, assumptions);

  std::vector<Layout> layouts;
  for (const Layout& row : assumptions.global_size ? menu.rows : menu.rows.first(1)) {
    const unsigned items = row.items_per_thread();
    if (items > 1 && (!survey.AllowsMerging() || items * survey.instructions > menu.budget)) continue;
    const auto layout = has_groups ? FitToGroup(row, *local_size, survey) : FitToRange(row, assumptions.global_size);
    if (layout) layouts.push_back(*layout);
  }
  return layouts;
}

}  // namespace heddle::nvptx
