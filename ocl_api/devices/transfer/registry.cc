#include "ocl_api/devices/transfer/registry.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "bif_library/transfers/transfers.h"
#include "platform/base/status_macros.h"

namespace heddle::transfer {
namespace {

CompileRequest RequestFor(const Form& form) {
  return {.source = embedded::TransferKernels(),
          .options = absl::StrFormat("-DSTATELESS=%d -DDIMENSIONS=%d -DTEXEL_BYTES=%d", form.is_stateless,
                                     form.texel_bytes != 0 ? form.dimensions : 0, form.texel_bytes),
          .kernel = form.kernel,
          .assumptions = {.work_dim = form.dimensions,
                          .zero_offset = true,
                          .small_grid = !form.is_stateless,
                          .small_buffers = !form.is_stateless,
                          // An image starts at its box, which software then reads as a buffer.
                          .whole_buffers = form.texel_bytes == 0 || form.has_hardware_images,
                          .hardware_images = form.has_hardware_images},
          .image_format = form.texel_bytes != 0 ? RawFormat(form.texel_bytes).Pack() : 0};
}

}  // namespace

TexelFormat RawFormat(uint32_t texel_bytes) {
  const uint32_t channel_bytes = std::min(texel_bytes, 4U);
  TexelFormat format = {.sources = {TexelFormat::kZero, TexelFormat::kZero, TexelFormat::kZero, TexelFormat::kOne},
                        .encoding = TexelFormat::Encoding::kUnsigned,
                        .channel_bits = static_cast<uint8_t>(8 * channel_bytes),
                        .texel_bytes = static_cast<uint8_t>(texel_bytes)};
  for (uint32_t channel = 0; channel < texel_bytes / channel_bytes; ++channel) format.sources[channel] = channel;
  return format;
}

absl::StatusOr<const Registry::Entry*> Registry::Find(const Form& form) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(form); found != entries_.end()) return &found->second;
  ASSIGN_OR_RETURN(auto compiled, compile_(device_.info().target, RequestFor(form)));
  ASSIGN_OR_RETURN(std::unique_ptr<hal::Kernel> code, device_.Load(compiled.first, compiled.second));
  return &(entries_[form] = {std::move(compiled.first), std::move(code)});
}

}  // namespace heddle::transfer
