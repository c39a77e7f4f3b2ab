#include "ocl_api/devices/gen/launch_commands.h"

#include <algorithm>
#include <cstddef>

namespace heddle::intel {
namespace {

// The general heap starts this far before the scratch object, so that no private pointer is null.
constexpr uint32_t kScratchOffset = 4096;

// With relocations it is all of memory, so that private pointers are addresses like any other.
hw::StateBaseAddress::Heap GeneralHeap(const hw::Generation& generation, const Pinned* scratch) {
  if (generation.needs_relocations) return {true, 0, true, 0xfffff000};
  if (scratch == nullptr) return {true, 0, true, 0};
  return {true, scratch->address - kScratchOffset, true, static_cast<uint32_t>(scratch->bytes + kScratchOffset)};
}

hw::MediaVfeState FrontEnd(const Gpu& gpu, const LoadedKernel& kernel, const hw::GpgpuWalker& walker,
                           const Pinned* scratch) {
  const hw::Generation& generation = *gpu.product().generation;
  hw::MediaVfeState state = {
      .scratch_bytes = std::min(kernel.scratch_bytes, hw::MediaVfeState::MaxScratchBytes(generation)),
      .scratch_offset = scratch ? scratch->address - GeneralHeap(generation, scratch).base : 0,
      .max_threads = gpu.eus() * gpu.product().threads_per_eu};
  if (generation.has_indirect_payload) {
    state.urb_entries = 1;
    state.urb_entry_registers = kUrbEntryRegisters;
  } else {
    state.curbe_registers = walker.payload_bytes / hw::kRegisterBytes;
  }
  return state;
}

void EmitWrite(BatchWriter& out, hw::PipeControl::Write write, uint32_t offset) {
  out.Emit(hw::PipeControl{
      .flush_data_cache = true,
      .flush_render_cache = out.generation().id == hw::GenerationId::kGen7,  // Its typed writes go there.
      .stall = true,
      .write = write,
      .address = out.AddressOf(kReportAt + offset),
      .immediate = 1});
}

// Each change of pipeline or base address needs the work before it flushed, and the caches of state invalidated.
void EmitPipeline(BatchWriter& out, const Pinned& code, const Pinned* scratch) {
  using Heap = hw::StateBaseAddress::Heap;
  const hw::PipeControl flush = {.flush_data_cache = true, .stall = true};
  const hw::PipeControl invalidate = {.invalidate_state_cache = true,
                                      .invalidate_constant_cache = true,
                                      .flush_data_cache = true,
                                      .invalidate_texture_cache = true,
                                      .invalidate_instruction_cache = true,
                                      .stall = true};
  const Heap own = {true, out.AddressOf(0), true, kBatchBytes};
  const hw::Generation& generation = out.generation();
  out.Emit(flush);
  for (const auto [offset, value] : generation.l3_partition) out.Emit(hw::LoadRegisterImmediate{offset, value});
  if (generation.workarounds.base_addresses_need_3d) out.Emit(hw::PipelineSelect{hw::PipelineSelect::Pipeline::k3d});
  out.Emit(hw::StateBaseAddress{
      .general = GeneralHeap(generation, scratch),
      .surface = {true, own.base},
      .dynamic = own,
      .indirect = own,
      .instruction = {true, code.address, true, static_cast<uint32_t>(code.bytes)},
  });
  out.Emit(invalidate);
  out.Emit(hw::PipelineSelect());
  out.Emit(flush);
}

}  // namespace

void EmitCommands(BatchWriter& out, const LoadedKernel& kernel, const Dispatch& dispatch, const Pinned* scratch,
                  bool is_timed) {
  using enum hw::PipeControl::Write;
  const hw::GpgpuWalker& walker = dispatch.walker;
  EmitPipeline(out, kernel.object->pinned(), scratch);
  out.Emit(FrontEnd(out.gpu(), kernel, walker, scratch));
  out.Emit(hw::MediaStateFlush());
  if (!out.generation().has_indirect_payload) out.Emit(hw::MediaCurbeLoad{walker.payload_bytes, walker.payload_offset});
  out.Emit(dispatch.descriptor_load);
  if (is_timed) EmitWrite(out, kTimestamp, offsetof(Report, start_ticks));
  out.Emit(walker);
  out.Emit(hw::MediaStateFlush());
  if (is_timed) EmitWrite(out, kTimestamp, offsetof(Report, end_ticks));
  EmitWrite(out, kImmediate, offsetof(Report, done));
}

}  // namespace heddle::intel
