#include "ocl_api/core/launch_command.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "ocl_api/core/assumptions.h"
#include "ocl_api/core/printf_output.h"
#include "ocl_api/core/queue.h"
#include "ocl_api/core/regions.h"
#include "platform/base/status_macros.h"

namespace heddle::ocl {
namespace {

uint64_t ZeroExtended(std::span<const std::byte> bytes) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

}  // namespace

LaunchAssumptions LaunchCommand::ArgumentFacts::Shape(const KernelAbi& abi, const LaunchHeader& header) {
  LaunchAssumptions shape = ShapeOf(abi, header, buffers);
  shape.whole_buffers &= !has_interior_pointer;
  shape.hardware_images = hardware_images.value_or(false);
  shape.formats_and_samplers = formats_and_samplers;
  return shape;
}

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
  facts.may_wait_for_host |= !allocation || allocation->AllowsConcurrentAtomics();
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

absl::Status LaunchCommand::CaptureImplicitArguments(const KernelAbi& abi, const ImplicitArguments& implicit,
                                                     ArgumentFacts& facts) {
  if (abi.uses_printf) {
    ASSIGN_OR_RETURN(printf_buffer_, CreatePrintfBuffer(queue().device().hal()));
  }
  if (abi.uses_program_variables) {
    ASSIGN_OR_RETURN(const uint64_t address, executable_->variables().Address());
    Store(implicit.program_variables, address);
    facts.buffers.push_back({address, executable_->binary().variables.bytes});
  }
  return absl::OkStatus();
}

absl::Status LaunchCommand::PrepareLaunch(const KernelAbi& abi, const LaunchHeader& header, ArgumentFacts& facts) {
  ASSIGN_OR_RETURN(selection_, variants_->Select(facts.Shape(abi, header), facts.integers));
  if (!selection_.setback.ok()) queue().context().Report(selection_.setback);
  wants_timing |= selection_.timing_weight > 0;

  Store(0, header);
  auto& launch = std::get<hal::Launch>(work);
  launch.kernel = selection_.code;
  launch.header = header;
  launch.argument_block = argument_block_;
  return absl::OkStatus();
}

// The whole groups are the command's own launch. The edges are a small share of the work, so one variant that assumes
// nothing about sizes serves them all.
absl::Status LaunchCommand::PrepareRegions(const KernelAbi& abi, const LaunchHeader& range, ArgumentFacts& facts) {
  LaunchAssumptions at_edges = FlagsOf(facts.Shape(abi, range));
  at_edges.zero_offset = false;
  at_edges.formats_and_samplers = facts.formats_and_samplers;
  const std::vector<LaunchRegion> regions = SplitIntoRegions(range);
  RETURN_IF_ERROR(PrepareLaunch(abi, regions.front().header, facts));

  // Backwards, which leaves the command's own block describing the first.
  for (size_t index = regions.size(); index-- > 0;) {
    Store(0, regions[index].header);
    Store(ImplicitArguments(abi, /*is_region=*/true).whole_range, regions[index].range);
    if (index == 0) break;
    ASSIGN_OR_RETURN(VariantCache::Selection selection, variants_->Select(at_edges, {}));
    const Edge& edge = edges_.emplace_back(std::move(selection), argument_block_);
    hal::Launch launch = std::get<hal::Launch>(work);
    launch.kernel = edge.selection.code;
    launch.header = regions[index].header;
    launch.argument_block = edge.argument_block;
    AddEarlierWork(launch);
  }
  return absl::OkStatus();
}

cl_int LaunchCommand::Prepare(const Kernel& kernel, const Kernel::Instance& instance, LaunchHeader header) {
  const KernelAbi& abi = *instance.abi;
  const Context& context = queue().context();
  const bool has_regions = !IsUniform(header);
  executable_ = instance.executable;
  variants_ = &executable_->variants(abi, has_regions);
  const ImplicitArguments implicit(abi, has_regions);
  argument_block_.resize(implicit.block_bytes);

  ArgumentFacts facts;
  if (const cl_int error = CaptureArguments(kernel, abi, facts); error != CL_SUCCESS) return error;
  const uint64_t local_bytes = kernel.LayOutLocalMemory(
      abi, [&](size_t index, uint64_t offset) { Store(abi.arguments[index].offset, static_cast<uint32_t>(offset)); });
  if (const uint64_t limit = queue().device().target().max_local_bytes; local_bytes > limit) {
    return context.Report(absl::ResourceExhaustedError(absl::StrFormat(
        "kernel '%s' needs %d bytes of local memory, past the %d that the device has", abi.name, local_bytes, limit)));
  }
  hal::Launch& launch =
      work.emplace<hal::Launch>(hal::Launch{.local_bytes = local_bytes, .may_wait_for_host = facts.may_wait_for_host});
  if (std::shared_ptr<const AllocationSet> indirect = kernel.IndirectAllocations()) {
    launch.indirect_addresses = indirect->addresses;
    launch.may_wait_for_host = true;
    Hold(std::move(indirect));
  }

  absl::Status status = CaptureImplicitArguments(abi, implicit, facts);
  if (printf_buffer_) header.printf_buffer = printf_buffer_->address();
  if (status.ok()) status = has_regions ? PrepareRegions(abi, header, facts) : PrepareLaunch(abi, header, facts);
  return status.ok() ? CL_SUCCESS : context.Report(status);
}

absl::Status LaunchCommand::Conclude(hal::Interval ran) {
  if (selection_.timing_weight > 0) {
    variants_->Record(selection_, ran.end - ran.start, Volume(std::get<hal::Launch>(work).header.global_size));
  }
  return printf_buffer_ ? FlushPrintfBuffer(*printf_buffer_, executable_->binary().printf_strings) : absl::OkStatus();
}

}  // namespace heddle::ocl
