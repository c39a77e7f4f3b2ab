#include "ocl_api/core/launch_command.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "ocl_api/core/assumptions.h"
#include "ocl_api/core/printf_output.h"
#include "ocl_api/core/queue.h"

namespace heddle::ocl {
namespace {

uint64_t ZeroExtended(std::span<const std::byte> bytes) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

}  // namespace

cl_int LaunchCommand::CaptureMemory(MemObject& memory, const KernelArgument& slot, uint32_t index,
                                    ArgumentFacts& facts) {
  const Image* image = Image::From(&memory);
  const bool is_read_only = image != nullptr
                                ? slot.image_access == ImageAccess::kRead
                                : slot.kind == ArgumentKind::kConstant || (memory.flags() & CL_MEM_READ_ONLY) != 0;
  const absl::StatusOr<uint64_t> address =
      Use(memory, {0, memory.size()}, is_read_only ? Access::kRead : Access::kUpdate);
  if (!address.ok()) return queue().context().Report(address.status(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  facts.buffers.push_back({*address, memory.size()});
  if (image != nullptr) {
    const ImageDescriptor descriptor = image->layout().Describe(*address);
    Store(slot.offset, descriptor);
    facts.hardware_images =
        facts.hardware_images.value_or(true) && queue().device().hal().HasHardwareFor(slot, descriptor);
    facts.formats_and_samplers.emplace_back(index, descriptor.format);
  } else {
    Store(slot.offset, *address);
  }
  return CL_SUCCESS;
}

cl_int LaunchCommand::CapturePointer(const Kernel::Argument& argument, const KernelArgument& slot,
                                     ArgumentFacts& facts) {
  const Device& device = queue().device();
  const AllocationTable& table = queue().context().allocations();
  std::shared_ptr<const Allocation> allocation = table.Find(argument.pointer);
  const bool is_valid = allocation || argument.may_point_anywhere || device.HasSystemSvm() ||
                        table.Find(static_cast<const std::byte*>(argument.pointer) - 1);  // It marks an end.
  if (!device.HasSvm() || !is_valid) return CL_INVALID_OPERATION;
  Store(slot.offset, argument.pointer);
  // Memory that the runtime did not allocate may have any extent.
  facts.buffers.push_back(allocation ? allocation->range() : ByteRange{0, UINT64_MAX});
  facts.has_interior_pointer |= facts.buffers.back().offset != AddressOf(argument.pointer);
  Hold(std::move(allocation));
  return CL_SUCCESS;
}

cl_int LaunchCommand::CaptureArguments(const Kernel& kernel, const KernelAbi& abi, ArgumentFacts& facts) {
  for (uint32_t index = 0; index < abi.arguments.size(); ++index) {
    const KernelArgument& slot = abi.arguments[index];
    const Kernel::Argument& argument = kernel.arguments()[index];
    std::ranges::copy(argument.value, argument_block_.data() + slot.offset);
    if (slot.is_integer) facts.integers.emplace_back(index, ZeroExtended(argument.value));
    if (slot.kind == ArgumentKind::kSampler)
      facts.formats_and_samplers.emplace_back(index, ZeroExtended(argument.value));
    if (argument.pointer != nullptr) {
      if (const cl_int error = CapturePointer(argument, slot, facts); error != CL_SUCCESS) return error;
    }
    if (!argument.has_memory) continue;
    const std::shared_ptr<MemObject> memory = argument.memory.lock();
    if (!memory) return CL_INVALID_KERNEL_ARGS;
    if (const cl_int error = CaptureMemory(*memory, slot, index, facts); error != CL_SUCCESS) return error;
  }
  return CL_SUCCESS;
}

cl_int LaunchCommand::Prepare(const Kernel& kernel, const Kernel::Instance& instance, const LaunchHeader& header) {
  const KernelAbi& abi = *instance.abi;
  const Device& device = queue().device();
  const Context& context = queue().context();
  hal::Launch& launch = work.emplace<hal::Launch>(hal::Launch{.header = header});
  argument_block_.resize(abi.argument_block_bytes);

  ArgumentFacts facts;
  if (const cl_int error = CaptureArguments(kernel, abi, facts); error != CL_SUCCESS) return error;
  if (std::shared_ptr<const AllocationSet> indirect = kernel.IndirectAllocations()) {
    launch.indirect_addresses = indirect->addresses;
    Hold(std::move(indirect));
  }
  launch.local_bytes = kernel.LayOutLocalMemory(
      abi, [&](size_t index, uint64_t offset) { Store(abi.arguments[index].offset, static_cast<uint32_t>(offset)); });
  if (launch.local_bytes > device.target().max_local_bytes) {
    return context.Report(
        absl::ResourceExhaustedError(absl::StrFormat("kernel '%s' needs %d bytes of local memory, past the %d "
                                                     "that the device has",
                                                     abi.name, launch.local_bytes, device.target().max_local_bytes)));
  }
  if (abi.uses_printf) {
    absl::StatusOr<std::unique_ptr<hal::Memory>> buffer = CreatePrintfBuffer(device.hal());
    if (!buffer.ok()) return context.Report(buffer.status());
    printf_buffer_ = *std::move(buffer);
    launch.header.printf_buffer = printf_buffer_->address();
  }
  Store(0, launch.header);
  launch.argument_block = argument_block_;

  LaunchAssumptions shape = ShapeOf(abi, header, facts.buffers);
  shape.whole_buffers &= !facts.has_interior_pointer;
  shape.hardware_images = facts.hardware_images.value_or(false);
  shape.formats_and_samplers = std::move(facts.formats_and_samplers);
  absl::StatusOr<VariantCache::Selection> selection = instance.variants->Select(shape, facts.integers);
  if (!selection.ok()) return context.Report(selection.status());
  if (!selection->setback.ok()) context.Report(selection->setback);
  executable_ = instance.executable;
  variants_ = instance.variants;
  selection_ = *std::move(selection);
  launch.kernel = selection_.code;
  wants_timing |= selection_.timing_weight > 0;
  return CL_SUCCESS;
}

absl::Status LaunchCommand::Conclude(hal::Interval ran) {
  if (selection_.timing_weight > 0) {
    variants_->Record(selection_, ran.end - ran.start, Volume(std::get<hal::Launch>(work).header.global_size));
  }
  return printf_buffer_ ? FlushPrintfBuffer(*printf_buffer_, executable_->binary().printf_strings) : absl::OkStatus();
}

}  // namespace heddle::ocl
