#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "isa_backend/compiler/compiler.h"
#include "ocl_api/core/context.h"
#include "ocl_api/core/executable.h"
#include "ocl_api/core/object.h"

namespace heddle::ocl {

class Program : public Object<Program, _cl_program, CL_INVALID_PROGRAM> {
 public:
  // Where the program stands for one device.
  struct DeviceState {
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    std::shared_ptr<const ProgramBinary> binary;  // Loaded, compiled or linked.
    std::shared_ptr<Executable> executable;
  };

  enum class Outcome { kSuccess, kBadOptions, kFailure, kBusy };

  // From source or SPIR-V; from one binary for each device; or, with neither, to receive the result of a link.
  Program(Context& context, std::vector<Device*> devices, std::optional<std::string> source,
          std::vector<std::shared_ptr<const ProgramBinary>> binaries = {});

  Context& context() const { return *context_; }
  std::span<Device* const> devices() const { return devices_; }
  const std::optional<std::string>& source() const { return source_; }
  bool is_from_binaries() const { return !loaded_.empty(); }
  bool is_from_il() const;  // Then source() is SPIR-V.

  // For a program from SPIR-V, from its next build on. Fails as spirv::Binary::Specialised does.
  absl::Status Specialise(uint32_t spec_id, std::string_view value);

  // These take devices of the program. kBusy means that it is being built or has kernels.
  Outcome Build(std::span<Device* const> devices, std::string_view options);
  Outcome Compile(std::span<Device* const> devices, std::string_view options,
                  std::vector<frontend::SourceFile> headers);
  // Every input has a binary for each of the devices.
  Outcome Link(std::span<Device* const> devices, std::string_view options, std::span<Program* const> inputs);

  // The default state for a device that is not the program's.
  DeviceState StateFor(const Device& device) const;

  // The container for CL_PROGRAM_BINARIES, which is empty if there is no binary.
  absl::StatusOr<std::string> Save(const Device& device) const;

  // Of the devices that have one. While a copy of the result exists, the program cannot be built again.
  using Executables = std::shared_ptr<const std::vector<std::shared_ptr<Executable>>>;
  Executables Pin();

 private:
  size_t IndexOf(const Device& device) const;
  frontend::SourceFile MainFile() const;
  void BuildLoadedExecutables();
  Outcome Run(std::span<Device* const> devices, std::string_view options,
              absl::FunctionRef<compiler::BuildResult(const Device&)> step);

  const std::shared_ptr<Context> context_;
  const std::vector<Device*> devices_;
  const std::optional<std::string> source_;
  const std::vector<std::shared_ptr<const ProgramBinary>> loaded_;

  std::once_flag implicit_build_;  // Other threads wait for it, or they would find no executable.
  mutable std::mutex mutex_;
  std::vector<DeviceState> states_;
  std::optional<std::string> specialised_il_;
  bool is_building_ = false;
  Executables::weak_type pinned_;
};

}  // namespace heddle::ocl
