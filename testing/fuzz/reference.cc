#include "testing/fuzz/reference.h"

#include <random>

namespace heddle::fuzz {
namespace {

Triple Coordinates(uint32_t index, const Triple& size) {
  return {index % size[0], index / size[0] % size[1], index / size[0] / size[1]};
}

// Returns whether the work-item has more to do.
bool RunToBarrier(const RandomKernel& kernel, WorkItem& item) {
  while (item.next < kernel.operations.size()) {
    const Operation& operation = kernel.operations[item.next];
    item.next = operation.run(item) ? operation.target : item.next + 1;
    if (operation.waits) return true;
  }
  return false;
}

void RunGroup(const RandomKernel& kernel, const Triple& group_id, Buffers& buffers) {
  const Launch& launch = kernel.launch;
  std::vector<uint32_t> shared(launch.ItemsPerGroup());
  std::vector<uint32_t> exchange(launch.ItemsPerGroup());
  std::vector<WorkItem> items;
  for (uint32_t index = 0; index < launch.ItemsPerGroup(); ++index) {
    const Triple local_id = Coordinates(index, launch.local_size);
    Triple global_id;
    uint32_t linear_id = 0;
    for (const unsigned dimension : {2, 1, 0}) {
      const uint32_t position = group_id[dimension] * launch.local_size[dimension] + local_id[dimension];
      global_id[dimension] = position + launch.offset[dimension];
      linear_id = linear_id * launch.GlobalSize(dimension) + position;
    }
    items.push_back({launch, buffers, shared, exchange, global_id, local_id, group_id, linear_id, index,
                     std::vector<uint32_t>(kernel.variable_count)});
  }
  for (bool is_running = true; is_running;) {
    is_running = false;
    for (WorkItem& item : items) is_running |= RunToBarrier(kernel, item);
  }
}

}  // namespace

Buffers InitialBuffers(const Launch& launch, uint64_t seed) {
  Buffers buffers = {std::vector<uint32_t>(kInputWords), std::vector<uint32_t>(launch.Items() * kSlots, 0xdeadbeef),
                     std::vector<uint8_t>(launch.Items() * kSlots, 0xa5), std::vector<uint32_t>(kCounters)};
  std::mt19937 random(seed);
  // The top bit stays clear, which gives kernels a zero that no compiler can see through.
  for (uint32_t& word : buffers.input) word = random() >> 1;
  return buffers;
}

void Interpret(const RandomKernel& kernel, Buffers& buffers) {
  const Triple& groups = kernel.launch.groups;
  for (uint32_t group = 0; group < groups[0] * groups[1] * groups[2]; ++group)
    RunGroup(kernel, Coordinates(group, groups), buffers);
}

}  // namespace heddle::fuzz
