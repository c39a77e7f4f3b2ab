#include "ocl_api/devices/gen/batch.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

#include "absl/strings/str_format.h"
#include "gpu_hw/commands.h"
#include "gpu_hw/state.h"
#include "ocl_api/devices/gen/batch_writer.h"
#include "ocl_api/devices/gen/image_state.h"
#include "ocl_api/devices/gen/loaded_kernel.h"
#include "platform/base/arithmetic.h"
#include "platform/base/status_macros.h"

namespace heddle::intel {
namespace {

using hw::kRegisterBytes;

// The object is also the surface, dynamic and indirect heap. A binding table must lie in a heap's first 64 KiB.
constexpr uint32_t kObjectBytes = 64 << 10;
constexpr uint32_t kReportAt = 0x400;
constexpr uint32_t kBorderColourAt = 0x600;  // It stays zero. Haswell wants it at a multiple of 512 bytes.
constexpr uint32_t kStateAt = 0x680;

// The general heap starts this far before the scratch object, so that no private pointer is null.
constexpr uint32_t kScratchOffset = 4096;
// Of the buffer that payloads pass through: enough for the largest.
constexpr uint16_t kUrbEntryRegisters = 0x400;

// The auxiliary mode CCS_E.
constexpr uint8_t kLosslessCompression = 5;

bool HasCompression(CompressedSurfaces compressed, uint32_t argument) {
  using enum CompressedSurfaces;
  return compressed == kAll || (compressed == kFirstArgument && argument == 0) ||
         (compressed == kSecondArgument && argument == 1);
}

// What the GPU writes back.
struct Report {
  uint64_t done;
  uint64_t start_ticks;
  uint64_t end_ticks;
};

Report& ReportIn(const Gpu::Object& object) { return *reinterpret_cast<Report*>(object.data() + kReportAt); }

// Writes one launch into a batch's object.
class Recorder {
 public:
  Recorder(const Gpu& gpu, const Gpu::Object& object, const hal::Launch& launch, CompressedSurfaces compressed,
           BatchWriter::Relocations& relocations)
      : gpu_(gpu),
        generation_(*gpu.product().generation),
        object_(object),
        launch_(launch),
        compressed_(compressed),
        kernel_(static_cast<const LoadedKernel&>(*launch.kernel)),
        out_(gpu, object, kStateAt, relocations) {}

  // Returns the size of the commands.
  absl::StatusOr<uint32_t> Record(const Pinned* scratch, bool is_timed) {
    RETURN_IF_ERROR(ShapeWalker());
    WritePayload();
    WriteSurfaces();
    WriteSamplers();
    const uint32_t descriptor_at = out_.Reserve(hw::InterfaceDescriptor::kDwords * sizeof(uint32_t));
    out_.Put(descriptor_at, descriptor_);

    EmitState(scratch);
    out_.Emit(hw::MediaStateFlush());
    if (!generation_.has_indirect_payload) out_.Emit(hw::MediaCurbeLoad{walker_.payload_bytes, walker_.payload_offset});
    out_.Emit(hw::MediaInterfaceDescriptorLoad{hw::InterfaceDescriptor::kDwords * sizeof(uint32_t), descriptor_at});
    if (is_timed) EmitWrite(hw::PipeControl::Write::kTimestamp, offsetof(Report, start_ticks));
    out_.Emit(walker_);
    out_.Emit(hw::MediaStateFlush());
    if (is_timed) EmitWrite(hw::PipeControl::Write::kTimestamp, offsetof(Report, end_ticks));
    EmitWrite(hw::PipeControl::Write::kImmediate, offsetof(Report, done));
    return out_.Finish();
  }

 private:
  template <typename T>
  T ArgumentAt(uint32_t offset) const {
    T value;
    std::memcpy(&value, &launch_.argument_block[offset], sizeof value);
    return value;
  }

  absl::Status ShapeWalker() {
    const auto [size, counts] = launch_.Units(kernel_.tile);
    const uint32_t width = kernel_.simd_width;
    const uint64_t threads = DivideRoundingUp(Volume(size), width);
    const uint32_t max_threads = std::min(generation_.max_threads_per_group, gpu_.product().ThreadsPerSubslice());
    if (threads > max_threads) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "a work-group needs %d threads, past the %d that the GPU runs together", threads, max_threads));
    }
    if (std::ranges::max(counts) > UINT32_MAX) {
      return absl::ResourceExhaustedError("the GPU counts at most 2^32 - 1 work-groups in a dimension");
    }
    const uint64_t common_registers = std::max<uint64_t>(DivideRoundingUp(kernel_.needs.pushed_dwords.size(), 8), 1);
    const uint64_t id_registers = kernel_.needs.local_id_dimensions * IdsPerDimension() * 2 / kRegisterBytes;
    // The CURBE would put common data before the ids, so there each thread has a copy.
    const uint64_t copied_registers = generation_.has_indirect_payload ? 0 : common_registers;
    if (common_registers >= hw::kRegisterCount || threads * (id_registers + copied_registers) > kUrbEntryRegisters ||
        launch_.argument_block.size() > kObjectBytes / 4) {
      return absl::ResourceExhaustedError("the kernel's arguments are too large");
    }
    group_size_ = size;
    walker_.threads[0] = descriptor_.threads = threads;
    walker_.width = static_cast<hw::GpgpuWalker::Width>(std::countr_zero(width / 8));
    std::ranges::copy(counts, walker_.end_group.begin());
    walker_.right_mask = ~0U >> (32 - (Volume(size) - (threads - 1) * width));
    descriptor_.kernel_sets_denormals = true;
    descriptor_.barrier = kernel_.needs.uses_barrier;
    descriptor_.SetLocalMemoryBytes(generation_, launch_.local_bytes);
    descriptor_.cross_thread_registers = common_registers - copied_registers;
    descriptor_.per_thread_registers = id_registers + copied_registers;
    return absl::OkStatus();
  }

  uint32_t IdsPerDimension() const { return std::max(kernel_.simd_width, kRegisterBytes / 2); }

  bool IsPointerAt(uint32_t offset) const { return std::ranges::count(kernel_.pointer_offsets, offset) > 0; }

  // The high half of a relocated address is zero.
  uint32_t HalfOfAddress(uint64_t address, bool is_high, uint32_t offset) {
    if (!is_high) return out_.Translate(address, offset);
    return generation_.needs_relocations ? 0 : address >> 32;
  }

  // What an entry of GenKernel::pushed_dwords stands for, when written at `offset`.
  uint32_t PushedValue(uint32_t dword, uint32_t offset) {
    if (dword >= GenKernel::kConstantsAddressLow) return HalfOfAddress(kernel_.constants_address, dword % 2, offset);
    if (dword >= GenKernel::kImageIsBound)
      return ImageOf(kernel_.needs.surfaces[dword - GenKernel::kImageIsBound]).has_value();
    if (dword >= GenKernel::kLiteral) return kernel_.needs.literals[dword - GenKernel::kLiteral];
    if (const uint32_t pair = dword / 2 * sizeof(uint64_t); generation_.needs_relocations && IsPointerAt(pair)) {
      return HalfOfAddress(ArgumentAt<uint64_t>(pair), dword % 2, offset);
    }
    uint32_t value = 0;
    const std::span<const std::byte> rest = launch_.argument_block.subspan(dword * sizeof(uint32_t));
    std::memcpy(&value, rest.data(), std::min(rest.size(), sizeof value));
    return value;
  }

  void WritePushed(uint32_t offset) {
    for (const uint32_t dword : kernel_.needs.pushed_dwords) {
      *out_.At<uint32_t>(offset) = PushedValue(dword, offset);
      offset += sizeof(uint32_t);
    }
  }

  uint32_t WriteArgumentBlock() {
    const uint32_t start = out_.Reserve(launch_.argument_block.size());
    std::ranges::copy(launch_.argument_block, out_.At<std::byte>(start));
    for (const uint32_t offset : kernel_.pointer_offsets) {
      *out_.At<uint64_t>(start + offset) = out_.Translate(ArgumentAt<uint64_t>(offset), start + offset);
    }
    return start;
  }

  void WritePayload() {
    const uint32_t common_bytes = descriptor_.cross_thread_registers * kRegisterBytes;
    const uint32_t own_bytes = descriptor_.per_thread_registers * kRegisterBytes;
    walker_.payload_bytes = RoundUp(common_bytes + descriptor_.threads * own_bytes, BatchWriter::kStateAlignment);
    walker_.payload_offset = out_.Reserve(walker_.payload_bytes);

    if (common_bytes > 0) {
      WritePushed(walker_.payload_offset);
    } else {
      const uint32_t first = walker_.payload_offset + kernel_.needs.local_id_dimensions * IdsPerDimension() * 2;
      for (uint32_t thread = 0; thread < descriptor_.threads; ++thread) WritePushed(first + thread * own_bytes);
    }

    uint64_t run = 1;  // How many work-items in a row have the same id in this dimension.
    for (uint32_t dimension = 0; dimension < kernel_.needs.local_id_dimensions; run *= group_size_[dimension++]) {
      uint16_t* ids = out_.At<uint16_t>(walker_.payload_offset + common_bytes) + dimension * IdsPerDimension();
      uint32_t id = 0, repeats = 0;
      for (uint32_t thread = 0; thread < descriptor_.threads; ++thread, ids += own_bytes / 2) {
        for (uint32_t lane = 0; lane < kernel_.simd_width; ++lane) {
          ids[lane] = id;
          if (++repeats < run) continue;
          repeats = 0;
          if (++id == group_size_[dimension]) id = 0;
        }
      }
    }
  }

  std::optional<hw::SurfaceState> ImageOf(const GenSurface& surface) const {
    const KernelArgument& argument = kernel_.arguments[surface.argument];
    return ImageSurface(generation_, argument, ArgumentAt<ImageDescriptor>(argument.offset));
  }

  // A buffer's surface reaches to the end of its object, so an overrun harms no other.
  hw::SurfaceState StateOf(const GenSurface& surface) {
    if (surface.kind == GenSurface::Kind::kImage) return ImageOf(surface).value_or(hw::SurfaceState());
    hw::SurfaceState state = {.type = hw::SurfaceState::Type::kBuffer};
    if (surface.kind == GenSurface::Kind::kFlat) {
      state.SetBufferElements(generation_.max_buffer_surface_bytes);
      return state;
    }
    uint64_t address = kernel_.constants_address;
    if (surface.kind == GenSurface::Kind::kArgument) {
      address = ArgumentAt<uint64_t>(kernel_.arguments[surface.argument].offset);
    } else if (surface.kind == GenSurface::Kind::kArgumentBlock) {
      if (arguments_at_ == 0) arguments_at_ = WriteArgumentBlock();
      address = object_.pinned().address + arguments_at_;
    }
    const std::optional<Pinned> object = gpu_.ObjectAt(address);
    if (!object) return {};
    state.address = address;
    state.SetBufferElements(std::min(object->End() - address, kSmallBufferBytes));
    if (object->is_compressed && HasCompression(compressed_, surface.argument))
      state.auxiliary_mode = kLosslessCompression;
    return state;
  }

  void WriteSurfaces() {
    uint32_t entry_at = descriptor_.binding_table_offset =
        out_.Reserve(kernel_.needs.surfaces.size() * sizeof(uint32_t));
    for (const GenSurface& surface : kernel_.needs.surfaces) {
      const uint32_t state_at = out_.Reserve(hw::DwordsOf<hw::SurfaceState>(generation_) * sizeof(uint32_t));
      out_.Put(state_at, StateOf(surface));
      out_.Put(std::exchange(entry_at, entry_at + sizeof(uint32_t)), hw::BindingTableEntry{state_at});
    }
  }

  void WriteSamplers() {
    constexpr uint32_t kBytes = hw::SamplerState::kDwords * sizeof(uint32_t);
    uint32_t state_at = descriptor_.sampler_offset = out_.Reserve(kernel_.needs.samplers.size() * kBytes);
    for (const auto& [argument, bits] : kernel_.needs.samplers) {
      hw::SamplerState state =
          SamplerFor(argument ? ArgumentAt<uint32_t>(kernel_.arguments[*argument].offset) & bits : bits);
      state.border_offset = kBorderColourAt;
      out_.Put(std::exchange(state_at, state_at + kBytes), state);
    }
  }

  // Each change of pipeline or base address needs the work before it flushed, and the caches of state invalidated.
  void EmitState(const Pinned* scratch) {
    using Heap = hw::StateBaseAddress::Heap;
    const hw::PipeControl flush = {.flush_data_cache = true, .stall = true};
    const hw::PipeControl invalidate = {.invalidate_state_cache = true,
                                        .invalidate_constant_cache = true,
                                        .flush_data_cache = true,
                                        .invalidate_texture_cache = true,
                                        .invalidate_instruction_cache = true,
                                        .stall = true};
    const Heap own = {true, object_.pinned().address, true, kObjectBytes};
    const Pinned& code = kernel_.object->pinned();
    out_.Emit(flush);
    for (const auto [offset, value] : generation_.l3_partition) out_.Emit(hw::LoadRegisterImmediate{offset, value});
    if (generation_.workarounds.base_addresses_need_3d)
      out_.Emit(hw::PipelineSelect{hw::PipelineSelect::Pipeline::k3d});
    out_.Emit(hw::StateBaseAddress{
        .general = GeneralHeap(scratch),
        .surface = {true, own.base},
        .dynamic = own,
        .indirect = own,
        .instruction = {true, code.address, true, static_cast<uint32_t>(code.bytes)},
    });
    out_.Emit(invalidate);
    out_.Emit(hw::PipelineSelect());
    out_.Emit(flush);
    out_.Emit(FrontEnd(scratch));
  }

  // With relocations it is all of memory, so that private pointers are addresses like any other.
  hw::StateBaseAddress::Heap GeneralHeap(const Pinned* scratch) const {
    if (generation_.needs_relocations) return {true, 0, true, 0xfffff000};
    if (scratch == nullptr) return {true, 0, true, 0};
    return {true, scratch->address - kScratchOffset, true, static_cast<uint32_t>(scratch->bytes + kScratchOffset)};
  }

  hw::MediaVfeState FrontEnd(const Pinned* scratch) const {
    hw::MediaVfeState state = {
        .scratch_bytes = std::min(kernel_.scratch_bytes, hw::MediaVfeState::MaxScratchBytes(generation_)),
        .scratch_offset = scratch ? scratch->address - GeneralHeap(scratch).base : 0,
        .max_threads = gpu_.eus() * gpu_.product().threads_per_eu};
    if (generation_.has_indirect_payload) {
      state.urb_entries = 1;
      state.urb_entry_registers = kUrbEntryRegisters;
    } else {
      state.curbe_registers = walker_.payload_bytes / kRegisterBytes;
    }
    return state;
  }

  void EmitWrite(hw::PipeControl::Write write, uint32_t offset) {
    out_.Emit(
        hw::PipeControl{.flush_data_cache = true,
                        .flush_render_cache = generation_.id == hw::GenerationId::kGen7,  // Its typed writes go there.
                        .stall = true,
                        .write = write,
                        .address = object_.pinned().address + kReportAt + offset,
                        .immediate = 1});
  }

  const Gpu& gpu_;
  const hw::Generation& generation_;
  const Gpu::Object& object_;
  const hal::Launch& launch_;
  const CompressedSurfaces compressed_;
  const LoadedKernel& kernel_;
  BatchWriter out_;

  Extent group_size_ = {};
  hw::InterfaceDescriptor descriptor_;
  hw::GpgpuWalker walker_;
  uint32_t arguments_at_ = 0;
};

}  // namespace

// Threads are numbered with gaps, as if an EU had eight and no subslice or EU were left out.
uint64_t ScratchBytes(const hw::Product& product, uint32_t bytes_per_thread) {
  using enum hw::GenerationId;
  const hw::GenerationId id = product.generation->id;
  const uint32_t subslices =
      id < kGen8 ? product.subslices : std::max(product.subslices, id == kGen11 ? 8 : 4 * product.slices);
  return uint64_t{bytes_per_thread} * subslices * std::bit_ceil(std::max(product.eus_per_subslice, 8U)) * 8;
}

absl::StatusOr<Batch> Batch::Create(Gpu& gpu) {
  ASSIGN_OR_RETURN(std::unique_ptr<Gpu::Object> object, gpu.Allocate(kObjectBytes));
  return Batch(gpu, std::move(object));
}

std::vector<Pinned> ObjectsOf(const Gpu& gpu, const hal::Launch& launch) {
  std::vector<Pinned> objects;
  const auto add = [&](uint64_t address) {
    if (const std::optional<Pinned> object = gpu.ObjectAt(address)) objects.push_back(*object);
  };
  for (const uint32_t offset : static_cast<const LoadedKernel&>(*launch.kernel).pointer_offsets) {
    uint64_t pointer = 0;
    std::memcpy(&pointer, &launch.argument_block[offset], sizeof pointer);
    add(pointer);
  }

  std::ranges::for_each(launch.indirect_addresses, add);
  std::ranges::sort(objects, {}, &Pinned::handle);
  objects.erase(std::ranges::unique(objects, {}, &Pinned::handle).begin(), objects.end());
  return objects;
}

absl::Status Batch::Record(const hal::Launch& launch, CompressedSurfaces compressed, const Pinned* scratch,
                           bool is_timed) {
  ReportIn(*object_).done = 0;

  ASSIGN_OR_RETURN(command_bytes_,
                   Recorder(*gpu_, *object_, launch, compressed, relocations_).Record(scratch, is_timed));

  objects_.clear();
  const auto use = [&](const Pinned& object, std::span<drm_i915_gem_relocation_entry> relocations = {}) {
    // The streams order their own work, so the kernel's implicit fences would only hold other streams up.
    drm_i915_gem_exec_object2& entry =
        objects_.emplace_back(drm_i915_gem_exec_object2{.handle = object.handle, .flags = EXEC_OBJECT_ASYNC});
    if (object.moves) {
      entry.relocation_count = relocations.size();
      entry.relocs_ptr = reinterpret_cast<uintptr_t>(relocations.data());
    } else {
      entry.offset = drm::CanonicalAddress(object.address);
      entry.flags |= EXEC_OBJECT_PINNED | EXEC_OBJECT_SUPPORTS_48B_ADDRESS;
    }
  };
  const auto& kernel = static_cast<const LoadedKernel&>(*launch.kernel);
  kernel_relocations_ = kernel.relocations;
  std::ranges::for_each(ObjectsOf(*gpu_, launch), use);
  if (scratch) use(*scratch);
  use(kernel.object->pinned(), kernel_relocations_);
  use(object_->pinned(), relocations_);  // The batch comes last.
  return absl::OkStatus();
}

absl::Status Batch::Submit(uint32_t context) {
  drm_i915_gem_execbuffer2 request = {.buffers_ptr = reinterpret_cast<uintptr_t>(objects_.data()),
                                      .buffer_count = static_cast<uint32_t>(objects_.size()),
                                      .batch_len = command_bytes_,
                                      .flags = I915_EXEC_RENDER};
  if (relocations_.empty()) request.flags |= I915_EXEC_NO_RELOC;
  i915_execbuffer2_set_context_id(request, context);
  return gpu_->Call("to run a kernel", DRM_IOCTL_I915_GEM_EXECBUFFER2, &request);
}

bool Batch::IsDone() const { return std::atomic_ref(ReportIn(*object_).done).load(std::memory_order_acquire) != 0; }

uint64_t Batch::Nanoseconds() const {
  const Report& report = ReportIn(*object_);
  const uint64_t ticks = (report.end_ticks - report.start_ticks) % (uint64_t{1} << hw::kTimestampBits);
  return static_cast<unsigned __int128>(ticks) * 1'000'000'000 / gpu_->timestamp_hz();
}

}  // namespace heddle::intel
