#include "isa_backend/gen/sim/test_gpu.h"

#include <gtest/gtest.h>

#include <cstring>

#include "isa_backend/gen/isa/assembler.h"
#include "isa_backend/gen/sim/simulated_i915.h"

namespace heddle::gen::sim {
namespace {

// One object is the batch and every heap.
constexpr uint64_t kHeapAddress = 0x200000;
constexpr uint32_t kDescriptorAt = 0x400, kBindingTableAt = 0x440, kSurfaceAt = 0x480, kPayloadAt = 0x1000,
                   kKernelAt = 0x2000, kScratchAt = 0x4000, kHeapBytes = 0x10000;
constexpr uint32_t kPayloadBytes = kKernelAt - kPayloadAt;

}  // namespace

TestGpu::TestGpu(std::string_view product, Options options)
    : descriptor{
          .kernel_offset = kKernelAt, .binding_table_offset = kBindingTableAt, .per_thread_registers = 2, .threads = 1},
      walker{.payload_bytes = kPayloadBytes, .payload_offset = kPayloadAt},
      product_(*hw::FindProduct(product)) {
  static task::Pool& pool = task::Pool::Create(2);
  options.log = [this](std::string_view line) { log.append(line).push_back('\n'); };
  node_ = *OpenSimulatedI915(product_, std::move(options), pool);
  data = CreateObject(4096).first(kDataDwords);
  heap_ = CreateObject(kHeapBytes);
}

std::span<uint32_t> TestGpu::CreateObject(uint32_t bytes) {
  drm_i915_gem_create create = {.size = bytes};
  EXPECT_EQ(node_->Ioctl(DRM_IOCTL_I915_GEM_CREATE, &create), 0);
  drm_i915_gem_mmap map = {.handle = handles_.emplace_back(create.handle), .size = bytes};
  EXPECT_EQ(node_->Ioctl(DRM_IOCTL_I915_GEM_MMAP, &map), 0);
  return {reinterpret_cast<uint32_t*>(map.addr_ptr), bytes / sizeof(uint32_t)};
}

void TestGpu::WriteState(const std::string& assembly) {
  const hw::Generation& generation = *product_.generation;
  const auto put = [&](uint32_t offset, const auto& state) {
    EXPECT_EQ(hw::Pack(generation, state, heap_.subspan(offset / 4)), absl::OkStatus());
  };
  hw::SurfaceState surface = {
      .type = hw::SurfaceState::Type::kBuffer, .auxiliary_mode = auxiliary_mode, .address = kDataAddress};
  surface.SetBufferElements(data.size_bytes());
  put(kSurfaceAt, surface);
  put(kBindingTableAt, hw::BindingTableEntry{kSurfaceAt});
  put(kDescriptorAt, descriptor);
  for (uint32_t item = 0; item < 8 * descriptor.threads; ++item) {
    uint32_t* r1 = &heap_[kPayloadAt / 4 + item / 8 * 16 + item % 8];
    r1[0] = item;
    r1[8] = 4 * item;
  }
  const char* end = generation.has_software_scoreboard ? "(W) send.ts (8) null r127 null 0x0 0x02000010 {EOT,@1}"
                                                       : "(W) send (8) null r127 0x27 0x02000010 {EOT}";
  const auto code = Assemble(generation, assembly + "\n(W) mov (8) r127<1>:ud r0<8;8,1>:ud\n" + end);
  ASSERT_EQ(code.status(), absl::OkStatus());
  std::memcpy(&heap_[kKernelAt / 4], code->data(), code->size());
}

void TestGpu::WriteBatch() {
  std::span<uint32_t> rest = heap_;
  const auto emit = [&]<typename Command>(const Command& command) {
    EXPECT_EQ(hw::Pack(*product_.generation, command, rest), absl::OkStatus());
    rest = rest.subspan(hw::DwordsOf<Command>(*product_.generation));
  };
  const hw::StateBaseAddress::Heap heap = {true, kHeapAddress, true, kHeapBytes};
  emit(pipeline);
  emit(hw::StateBaseAddress{heap, heap, heap, heap, heap});
  emit(hw::MediaVfeState{.scratch_offset = kScratchAt,
                         .max_threads = (kHeapBytes - kScratchAt) / 1024,
                         .curbe_registers = kPayloadBytes / 32});
  if (!product_.generation->has_indirect_payload) emit(hw::MediaCurbeLoad{kPayloadBytes, kPayloadAt});
  emit(hw::MediaInterfaceDescriptorLoad{.bytes = 32, .offset = kDescriptorAt});
  emit(walker);
  std::ranges::copy(extra_commands, rest.begin());
  rest = rest.subspan(extra_commands.size());
  emit(hw::BatchBufferEnd());
}

int TestGpu::Run(const std::string& assembly) {
  WriteState(assembly);
  WriteBatch();
  drm_i915_gem_exec_object2 objects[] = {{.handle = handles_[0], .offset = kDataAddress, .flags = EXEC_OBJECT_PINNED},
                                         {.handle = handles_[1], .offset = kHeapAddress, .flags = EXEC_OBJECT_PINNED}};
  // The five base addresses follow PIPELINE_SELECT and their command's header.
  std::vector<drm_i915_gem_relocation_entry> relocations;
  if (!hw::HasWideAddresses(*product_.generation)) {
    const auto relocate = [&](uint32_t dword, const drm_i915_gem_exec_object2& target) {
      relocations.push_back(
          {target.handle, static_cast<uint32_t>(heap_[dword] - target.offset), 4 * dword, target.offset});
    };
    for (uint32_t dword = 2; dword < 7; ++dword) relocate(dword, objects[1]);
    relocate(kSurfaceAt / 4 + 1, objects[0]);
    objects[0].flags = objects[1].flags = 0;
    objects[1].relocs_ptr = reinterpret_cast<uintptr_t>(relocations.data());
    objects[1].relocation_count = relocations.size();
  }
  drm_i915_gem_execbuffer2 submission = {.buffers_ptr = reinterpret_cast<uintptr_t>(objects), .buffer_count = 2};
  if (before_submission) before_submission(submission, objects);
  return node_->Ioctl(DRM_IOCTL_I915_GEM_EXECBUFFER2, &submission);
}

std::vector<uint32_t> TestGpu::Evaluate(const std::string& assembly) {
  const char* store = product_.generation->has_software_scoreboard
                          ? "\nsend.dc1 (8) null r2 r10 0x40 0x02026E00 {@1,$15}"
                          : "\nsends (8) null r2 r10 0x4C 0x02026E00";
  EXPECT_EQ(Run(assembly + store), 0) << log;
  return {data.begin(), data.begin() + 8};
}

}  // namespace heddle::gen::sim
