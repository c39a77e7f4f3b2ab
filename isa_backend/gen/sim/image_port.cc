// The data port's messages for images: typed reads and writes, and media blocks.

#include <algorithm>
#include <bit>

#include "absl/strings/str_format.h"
#include "isa_backend/gen/sim/shared_functions.h"

namespace heddle::gen::sim {

std::byte* LocateTexel(const Exchange& exchange, Surface& surface, const Coordinates& at) {
  const Image& image = *surface.image;
  Surfaces& surfaces = exchange.surfaces();
  if (image.Contains(at)) {
    return surfaces.Locate(exchange.thread, surface, image.OffsetOf(at), image.format().Bytes(), 1);
  }
  surfaces.CountOutOfBounds(exchange.thread,
                            [&] { return absl::StrFormat("texel (%d, %d, %d)", at[0], at[1], at[2]); });
  return nullptr;
}

void AccessTexels(const Exchange& exchange) {
  const Request& request = exchange.request;
  Surface* surface = exchange.surfaces().ImageOf(exchange.thread, request);
  if (surface == nullptr) return;
  const Image& image = *surface->image;
  const uint32_t coordinates = exchange.body.size() / kRegisterDwords - (request.write ? DataPlanes(request) : 0);
  uint32_t* const data = request.write ? &exchange.body[coordinates * kRegisterDwords] : exchange.response.data();
  uint32_t lanes = exchange.lanes;
  if (exchange.header) lanes &= exchange.header[kLaneMaskDword] >> (request.upper_lanes ? 8 : 0);

  ForEachChannel(lanes, [&](uint32_t lane) {
    const auto parameter = [&](uint32_t index) -> int32_t {
      return index < coordinates ? exchange.body[index * kRegisterDwords + lane] : 0;
    };
    if (parameter(3) != 0) return exchange.thread.Fail("mipmap levels are not modelled");
    std::byte* memory = LocateTexel(exchange, *surface, {parameter(0), parameter(1), parameter(2)});
    Texel texel = memory ? image.Decode(memory) : image.KeepPresentChannels({});
    uint32_t* value = data + lane;
    ForEachChannel(~request.disabled_components & 0xf, [&](uint32_t component) {
      if (request.write) {
        texel[component] = *value;
      } else {
        *value = texel[component];
      }
      value += kRegisterDwords;
    });
    if (request.write && memory) image.Encode(texel, memory);
  });
  exchange.surfaces().CountTraffic(*surface, request.write, std::popcount(lanes) * image.format().Bytes());
}

// Reads past the image's edge repeat the texel at the edge, and writes there are dropped.
void AccessMediaBlock(const Exchange& exchange) {
  const Request& request = exchange.request;
  Surface* surface = exchange.surfaces().ImageOf(exchange.thread, request);
  if (surface == nullptr) return;
  const Image& image = *surface->image;
  if (image.dimensions() != 2) return exchange.thread.Fail("a media block needs a 2D surface");
  const int64_t left = static_cast<int32_t>(exchange.header[0]), top = static_cast<int32_t>(exchange.header[1]);
  const uint32_t width = (exchange.header[2] & 0x3f) + 1, height = (exchange.header[2] >> 16 & 0x3f) + 1;
  const uint32_t row_bytes = std::max(std::bit_ceil(width), 4U);
  const std::span<std::byte> block = std::as_writable_bytes(request.write ? exchange.body : exchange.response);
  if (row_bytes * height > block.size()) return exchange.thread.Fail("the media block is larger than its registers");

  const uint32_t texel_bytes = image.format().Bytes();
  for (uint32_t row = 0; row < height; ++row) {
    for (uint32_t column = 0; column < width; ++column) {
      const int64_t x = (left + column) >> std::countr_zero(texel_bytes), y = top + row;
      const auto along = [&](int64_t value, uint32_t axis) -> int32_t {
        return request.write ? value : std::clamp<int64_t>(value, 0, image.Extent(axis) - 1);
      };
      std::byte* texel = LocateTexel(exchange, *surface, {along(x, 0), along(y, 1), 0});
      if (texel == nullptr) continue;
      std::byte &in_memory = texel[(left + column) & (texel_bytes - 1)], &in_block = block[row * row_bytes + column];
      if (request.write) {
        in_memory = in_block;
      } else {
        in_block = in_memory;
      }
    }
  }
  exchange.surfaces().CountTraffic(*surface, request.write, width * height);
}

}  // namespace heddle::gen::sim
