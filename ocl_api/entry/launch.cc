#include <algorithm>
#include <memory>
#include <utility>

#include "ocl_api/core/kernel.h"
#include "ocl_api/core/launch_command.h"
#include "ocl_api/core/local_size.h"
#include "ocl_api/core/regions.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/enqueue.h"

namespace heddle::ocl {
namespace {

// As clEnqueueNDRangeKernel takes it.
struct NdRange {
  cl_uint dimensions;
  const size_t* offset;
  const size_t* global_size;
  const size_t* local_size;

  Extent Pad(const size_t* values, uint64_t filler) const {
    Extent extent = {filler, filler, filler};
    if (values != nullptr) std::copy_n(values, dimensions, extent.begin());
    return extent;
  }
  LaunchHeader Header() const {
    return {.global_offset = Pad(offset, 0), .global_size = Pad(global_size, 1), .work_dim = dimensions};
  }
  bool IsEmpty() const { return global_size == nullptr || std::ranges::min(Pad(global_size, 1)) == 0; }
};

cl_int CheckGrid(const TargetInfo& target, const LaunchHeader& header) {
  const uint64_t largest = UINT64_MAX >> (64 - target.pointer_bits);
  uint64_t items = 1;
  for (int d = 0; d < 3; ++d) {
    REQUIRE(!__builtin_mul_overflow(items, header.global_size[d], &items) && items <= largest,
            CL_INVALID_GLOBAL_WORK_SIZE);
    REQUIRE(header.global_offset[d] <= largest - header.global_size[d], CL_INVALID_GLOBAL_OFFSET);
  }
  return CL_SUCCESS;
}

cl_int CheckLocalSize(const hal::DeviceInfo& device, const KernelAbi& abi, const Extent& local_size,
                      const Extent& global_size) {
  REQUIRE(local_size == abi.required_local_size.value_or(local_size), CL_INVALID_WORK_GROUP_SIZE);
  for (int d = 0; d < 3; ++d) {
    REQUIRE(local_size[d] <= device.max_local_size[d], CL_INVALID_WORK_ITEM_SIZE);
    REQUIRE(local_size[d] > 0 && (abi.allows_non_uniform_groups || global_size[d] % local_size[d] == 0),
            CL_INVALID_WORK_GROUP_SIZE);
  }
  REQUIRE(Volume(local_size) <= device.target.max_work_group_size, CL_INVALID_WORK_GROUP_SIZE);
  return CL_SUCCESS;
}

cl_int CheckLaunch(const Queue& queue, const Kernel& kernel, const NdRange& range) {
  REQUIRE(&kernel.context() == &queue.context(), CL_INVALID_CONTEXT);
  REQUIRE(kernel.On(queue.device()) != nullptr, CL_INVALID_PROGRAM_EXECUTABLE);
  REQUIRE(std::ranges::all_of(kernel.arguments(), &Kernel::Argument::is_set), CL_INVALID_KERNEL_ARGS);
  return range.dimensions >= 1 && range.dimensions <= 3 ? CL_SUCCESS : CL_INVALID_WORK_DIMENSION;
}

void SetLocalSize(const Extent& local_size, LaunchHeader& header) {
  for (int d = 0; d < 3; ++d) {
    header.local_size[d] = local_size[d];
    header.num_groups[d] = (header.global_size[d] - 1) / local_size[d] + 1;
  }
}

cl_int EnqueueKernel(cl_command_queue queue_handle, cl_kernel kernel_handle, cl_command_type type, const NdRange& range,
                     const EventParameters& events) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Kernel, kernel, kernel_handle);
  PROPAGATE(CheckLaunch(queue, kernel, range));
  PROPAGATE(CheckWaitList(queue, events));  // Before any code is generated.

  if (range.IsEmpty()) return Enqueue(std::make_unique<Command>(queue), type, events);
  const Kernel::Instance* instance = kernel.On(queue.device());
  LaunchHeader header = range.Header();
  const hal::DeviceInfo& device = queue.device().info();
  PROPAGATE(CheckGrid(device.target, header));
  const KernelAbi& abi = *instance->abi;
  const Extent local_size =
      range.local_size != nullptr ? range.Pad(range.local_size, 1) : ChooseLocalSize(device, abi, header.global_size);
  PROPAGATE(CheckLocalSize(device, abi, local_size, header.global_size));
  SetLocalSize(local_size, header);
  // A kernel that cannot tell has no need of regions.
  if (!IsUniform(header) && !abi.observes_groups && !abi.required_local_size) SetLocalSize({1, 1, 1}, header);

  auto command = std::make_unique<LaunchCommand>(queue);
  PROPAGATE(command->Prepare(kernel, *instance, header));
  return Enqueue(std::move(command), type, events);
}

cl_int EnqueueNdRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t* offset,
                            const size_t* global_size, const size_t* local_size, cl_uint wait_count,
                            const cl_event* wait_list, cl_event* event) {
  return EnqueueKernel(queue, kernel, CL_COMMAND_NDRANGE_KERNEL, {dimensions, offset, global_size, local_size},
                       {wait_count, wait_list, event});
}

cl_int EnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count, const cl_event* wait_list,
                   cl_event* event) {
  const size_t one = 1;
  return EnqueueKernel(queue, kernel, CL_COMMAND_TASK, {1, nullptr, &one, &one}, {wait_count, wait_list, event});
}

cl_int GetSuggestedLocalSize(cl_command_queue queue_handle, cl_kernel kernel_handle, cl_uint dimensions,
                             const size_t* offset, const size_t* global_size, size_t* suggestion) {
  RESOLVE(Queue, queue, queue_handle);
  RESOLVE(Kernel, kernel, kernel_handle);
  const NdRange range = {dimensions, offset, global_size};
  PROPAGATE(CheckLaunch(queue, kernel, range));
  REQUIRE(!range.IsEmpty(), CL_INVALID_GLOBAL_WORK_SIZE);
  const Device& device = queue.device();
  PROPAGATE(CheckGrid(device.target(), range.Header()));
  REQUIRE(suggestion != nullptr, CL_INVALID_VALUE);
  const Extent local_size = ChooseLocalSize(device.info(), *kernel.On(device)->abi, range.Header().global_size);
  std::copy_n(local_size.begin(), dimensions, suggestion);
  return CL_SUCCESS;
}

}  // namespace

void AddLaunchEntries(cl_icd_dispatch& table) {
  table.clEnqueueNDRangeKernel = kExport<EnqueueNdRangeKernel>;
  table.clEnqueueTask = kExport<EnqueueTask>;
}

ExtensionFunctions LaunchFunctions() {
  return {EXTENSION_FUNCTION(clGetKernelSuggestedLocalWorkSizeKHR, GetSuggestedLocalSize)};
}

}  // namespace heddle::ocl
