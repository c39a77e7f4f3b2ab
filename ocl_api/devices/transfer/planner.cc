#include "ocl_api/devices/transfer/planner.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>
#include <span>

#include "platform/base/arithmetic.h"
#include "platform/base/debug_switches.h"
#include "platform/base/status_macros.h"

namespace heddle::transfer {
namespace {

// What a work-item of the buffer kernels writes.
constexpr uint64_t kChunkBytes = 16;

// A box of one row to a slice has two dimensions.
void TurnSlicesIntoRows(Extent& extent, std::initializer_list<hal::Location*> sides) {
  if (extent[1] > 1 || extent[2] == 1) return;
  extent = {extent[0], extent[2], 1};
  for (hal::Location* side : sides) side->row_pitch = std::exchange(side->slice_pitch, side->slice_pitch * extent[1]);
}

// Collects the arguments of a kernel that goes over one box, and with them the form that it needs.
class Call {
 public:
  // `texel_bytes` is zero unless an image is involved.
  Call(const hal::Device& device, std::string_view kernel, const Extent& extent, uint32_t texel_bytes = 0)
      : device_(device),
        extent_(extent),
        form_{.kernel = kernel,
              .dimensions = extent[2] > 1   ? 3U
                            : extent[1] > 1 ? 2U
                                            : 1U,
              .texel_bytes = texel_bytes,
              .has_hardware_images = texel_bytes != 0} {}

  // An integer may be wider than its parameter.
  template <typename T>
  Call& Value(const T& value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    arguments_.emplace_back(bytes.begin(), bytes.end());
    return *this;
  }

  Call& Buffer(const hal::Location& side) {
    const uint64_t at = side.address % kMaxTypeAlignment;
    Reach(side, at);
    return Value(side.address - at).Value(at);
  }

  Call& PitchedBuffer(const hal::Location& side) { return Buffer(side).Value(side.row_pitch).Value(side.slice_pitch); }

  // As an image that starts at the box. Its slices keep their full height, since hardware has no other pitch for them.
  Call& Image(const hal::Location& side, ImageAccess access) {
    constexpr ImageType kTypes[] = {ImageType::k1d, ImageType::k2d, ImageType::k3d};
    const uint64_t height = extent_[2] > 1 ? side.slice_pitch / side.row_pitch : extent_[1];
    const ImageDescriptor image = {
        .address = side.address,
        .row_pitch = side.row_pitch,
        .slice_pitch = side.slice_pitch,
        .size = {static_cast<uint32_t>(extent_[0] / form_.texel_bytes),
                 static_cast<uint32_t>(std::min<uint64_t>(height, INT32_MAX)), static_cast<uint32_t>(extent_[2])},
        .format = RawFormat(form_.texel_bytes).Pack()};
    form_.has_hardware_images &= device_.HasHardwareFor(
        {.kind = ArgumentKind::kImage, .image_type = kTypes[form_.dimensions - 1], .image_access = access}, image);
    Reach(side, 0);
    return Value(image);
  }

  absl::StatusOr<Plan> Finish(Registry& registry, uint64_t items_per_row) const {
    ASSIGN_OR_RETURN(const Registry::Entry* entry, registry.Find(form_));
    const Extent items = {items_per_row, extent_[1], extent_[2]};
    const LaunchHeader header = {.global_size = items, .num_groups = items, .work_dim = form_.dimensions};
    std::vector<std::byte> block(entry->abi.argument_block_bytes);
    std::memcpy(block.data(), &header, sizeof header);
    for (size_t index = 0; index < arguments_.size(); ++index) {
      const KernelArgument& slot = entry->abi.arguments[index];
      std::copy_n(arguments_[index].begin(), slot.size, &block[slot.offset]);
    }
    return Plan(entry->code.get(), header, std::move(block));
  }

 private:
  // The kernel's pointer is `lead` bytes before the box.
  void Reach(const hal::Location& side, uint64_t lead) {
    const uint64_t end = side.At({extent_[0], extent_[1] - 1, extent_[2] - 1}).address - side.address + lead;
    form_.is_stateless |= end >= kSmallBufferBytes || DebugSwitches::FromEnvironment().Has("stateless-transfers");
  }

  const hal::Device& device_;
  const Extent extent_;
  Form form_;
  std::vector<std::vector<std::byte>> arguments_;
};

// The most that a row touches.
uint64_t ChunksPerRow(const hal::Location& side, const Extent& extent) {
  const bool rows_start_alike = extent[1] * extent[2] == 1 || (side.row_pitch | side.slice_pitch) % kChunkBytes == 0;
  return DivideRoundingUp(extent[0] + (rows_start_alike ? side.address % kChunkBytes : kChunkBytes - 1), kChunkBytes);
}

std::array<std::byte, kMaxTypeAlignment> PatternByAddress(const hal::Fill& fill) {
  std::array<std::byte, kMaxTypeAlignment> bytes;
  for (uint64_t at = 0; at < bytes.size(); ++at) {
    bytes[at] = fill.pattern[(at - fill.destination.address) % fill.pattern_bytes];
  }
  return bytes;
}

}  // namespace

absl::StatusOr<Plan> Planner::Copy(hal::Copy copy) {
  auto& [from, to, extent] = copy;
  TurnSlicesIntoRows(extent, {&from, &to});
  if (const uint32_t texel_bytes = std::max(from.texel_bytes, to.texel_bytes); texel_bytes != 0) {
    const char* const kernel = from.texel_bytes == 0 ? "copy_buffer_to_image"
                               : to.texel_bytes == 0 ? "copy_image_to_buffer"
                                                     : "copy_image";
    Call call(device_, kernel, extent, texel_bytes);
    from.texel_bytes != 0 ? call.Image(from, ImageAccess::kRead) : call.PitchedBuffer(from);
    to.texel_bytes != 0 ? call.Image(to, ImageAccess::kWrite) : call.PitchedBuffer(to);
    return call.Finish(registry_, extent[0] / texel_bytes);
  }
  if (copy.IsDense()) {
    extent = {Volume(extent), 1, 1};
    return Call(device_, "copy_buffer", extent)
        .Buffer(from)
        .Buffer(to)
        .Value(extent[0])
        .Finish(registry_, ChunksPerRow(to, extent));
  }
  return Call(device_, "copy_rectangle", extent)
      .PitchedBuffer(from)
      .PitchedBuffer(to)
      .Value(extent[0])
      .Finish(registry_, ChunksPerRow(to, extent));
}

absl::StatusOr<Plan> Planner::Fill(hal::Fill fill) {
  hal::Location& to = fill.destination;
  TurnSlicesIntoRows(fill.extent, {&to});
  if (to.texel_bytes != 0) {
    std::array<std::byte, sizeof(uint32_t[4])> colour{};
    std::copy_n(fill.pattern.begin(), to.texel_bytes, colour.begin());
    return Call(device_, "fill_image", fill.extent, to.texel_bytes)
        .Image(to, ImageAccess::kWrite)
        .Value(colour)
        .Finish(registry_, fill.extent[0] / to.texel_bytes);
  }
  if (to.IsDense(fill.extent)) fill.extent = {Volume(fill.extent), 1, 1};
  return Call(device_, "fill_buffer", fill.extent)
      .PitchedBuffer(to)
      .Value(fill.extent[0])
      .Value(PatternByAddress(fill))
      .Finish(registry_, ChunksPerRow(to, fill.extent));
}

absl::StatusOr<Plan> Planner::AuxiliaryTranslation(uint64_t address, uint64_t bytes) {
  return Call(device_, "translate_auxiliary", {bytes, 1, 1})
      .Value(address)
      .Value(address)
      .Finish(registry_, bytes / kChunkBytes);
}

}  // namespace heddle::transfer
