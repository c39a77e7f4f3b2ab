// Buffers that the GPU keeps compressed.
//
// Only a surface with compression on can make sense of such a buffer. Before the host touches one, or a kernel that
// uses plain addresses or images, auxiliary translation resolves it in place, and afterwards compresses it again. No
// other work may see it in between, so the whole device runs one piece of work at a time.
//
// Only the simulator can do this. Hardware also needs memory for the control surfaces, and tables that find them.
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "absl/functional/function_ref.h"
#include "ocl_api/devices/gen/engines.h"
#include "ocl_api/devices/gen/timeline.h"

namespace heddle::intel {

// Whether the code reaches memory that programs own only through buffer surfaces.
bool KeepsToSurfaces(const hw::Generation& generation, const KernelCode& code);

class Compression {
 public:
  explicit Compression(Engines& engines) : engines_(engines), timeline_(engines.gpu) {}

  // Returns when the work is done.
  absl::Status Run(const hal::Work& work);
  std::shared_ptr<hal::Stream> CreateStream();

 private:
  absl::Status WhileResolved(std::span<const Pinned> objects, absl::FunctionRef<absl::Status()> body);
  absl::Status Translate(std::span<const Pinned> objects, CompressedSurfaces side);
  absl::Status Launch(const hal::Launch& launch, CompressedSurfaces compressed);

  Engines& engines_;
  std::mutex mutex_;
  Timeline timeline_;
};

}  // namespace heddle::intel
