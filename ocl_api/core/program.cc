#include "ocl_api/core/program.h"

#include <algorithm>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "isa_backend/abi/container.h"
#include "isa_backend/spirv/binary.h"
#include "ocl_api/core/program_cache.h"
#include "platform/base/status_macros.h"
#include "platform/os/float_environment.h"

namespace heddle::ocl {
namespace {

constexpr char kSourceName[] = "program.cl";
constexpr char kIlName[] = "program.spv";

Program::DeviceState StateAfter(const Device& device, std::string_view options, compiler::BuildResult result) {
  Program::DeviceState state = {CL_BUILD_ERROR, std::string(options), std::move(result.log)};
  if (!result.binary.ok()) {
    if (state.log.empty()) state.log = "error: " + std::string(result.binary.status().message()) + "\n";
    return state;
  }
  state.status = CL_BUILD_SUCCESS;
  state.binary = std::make_shared<const ProgramBinary>(*std::move(result.binary));
  if (state.binary->kind == BinaryKind::kExecutable) {
    state.executable = std::make_shared<Executable>(device, state.binary);
  }
  return state;
}

}  // namespace

Program::Program(Context& context, std::vector<Device*> devices, std::optional<std::string> source,
                 std::vector<std::shared_ptr<const ProgramBinary>> binaries)
    : context_(context.shared_from_this()),
      devices_(std::move(devices)),
      source_(std::move(source)),
      loaded_(std::move(binaries)),
      states_(devices_.size()) {
  for (size_t i = 0; i < loaded_.size(); ++i) states_[i].binary = loaded_[i];
}

size_t Program::IndexOf(const Device& device) const { return std::ranges::find(devices_, &device) - devices_.begin(); }

bool Program::is_from_il() const { return source_ && spirv::IsSpirv(*source_); }

absl::Status Program::Specialise(uint32_t spec_id, std::string_view value) {
  const std::lock_guard lock(mutex_);
  ASSIGN_OR_RETURN(const spirv::Binary binary, spirv::Binary::Parse(specialised_il_ ? *specialised_il_ : *source_));
  ASSIGN_OR_RETURN(specialised_il_, binary.Specialised(spec_id, value));
  return absl::OkStatus();
}

frontend::SourceFile Program::MainFile() const {
  const std::lock_guard lock(mutex_);
  return {is_from_il() ? kIlName : kSourceName, specialised_il_.value_or(*source_)};
}

Program::Outcome Program::Build(std::span<Device* const> devices, std::string_view options) {
  return Run(devices, options, [&](const Device& device) {
    if (!source_) return compiler::Rebuild(device.target(), *loaded_[IndexOf(device)], options);
    return ProgramCache::FromEnvironment().FromSource(device.target(), {.main = MainFile()}, options,
                                                      BinaryKind::kExecutable);
  });
}

Program::Outcome Program::Compile(std::span<Device* const> devices, std::string_view options,
                                  std::vector<frontend::SourceFile> headers) {
  const frontend::Source source = {MainFile(), std::move(headers)};
  return Run(devices, options, [&](const Device& device) {
    return ProgramCache::FromEnvironment().FromSource(device.target(), source, options, BinaryKind::kObject);
  });
}

Program::Outcome Program::Link(std::span<Device* const> devices, std::string_view options,
                               std::span<Program* const> inputs) {
  return Run(devices, options, [&](const Device& device) -> compiler::BuildResult {
    std::vector<std::shared_ptr<const ProgramBinary>> owners;
    std::vector<const ProgramBinary*> binaries;
    for (const Program* input : inputs) {
      binaries.push_back(owners.emplace_back(input->StateFor(device).binary).get());
      if (binaries.back() == nullptr) return {absl::FailedPreconditionError("an input is being built again")};
    }
    return compiler::Link(device.target(), binaries, options);
  });
}

Program::Outcome Program::Run(std::span<Device* const> devices, std::string_view options,
                              absl::FunctionRef<compiler::BuildResult(const Device&)> step) {
  {
    const std::lock_guard lock(mutex_);
    if (is_building_ || !pinned_.expired()) return Outcome::kBusy;
    is_building_ = true;
    for (const Device* device : devices) states_[IndexOf(*device)] = {CL_BUILD_IN_PROGRESS, std::string(options)};
  }
  const absl::Cleanup done = [&] {
    const std::lock_guard lock(mutex_);
    is_building_ = false;
  };

  const os::DefaultFloatEnvironment environment;
  Outcome outcome = Outcome::kSuccess;
  for (const Device* device : devices) {
    compiler::BuildResult result = step(*device);
    if (!result.binary.ok()) {
      outcome = absl::IsInvalidArgument(result.binary.status()) ? Outcome::kBadOptions : Outcome::kFailure;
    }
    DeviceState state = StateAfter(*device, options, std::move(result));
    const std::lock_guard lock(mutex_);
    states_[IndexOf(*device)] = std::move(state);
  }
  return outcome;
}

Program::DeviceState Program::StateFor(const Device& device) const {
  const std::lock_guard lock(mutex_);
  return IndexOf(device) < states_.size() ? states_[IndexOf(device)] : DeviceState{};
}

absl::StatusOr<std::string> Program::Save(const Device& device) const {
  DeviceState state = StateFor(device);
  if (!state.binary) return "";
  if (state.executable) {
    ASSIGN_OR_RETURN(state.binary, state.executable->WithNativeCode());
  }
  return WriteContainer(*state.binary);
}

// The specification asks for a build even of an executable binary, but some drivers do not, and programs rely on them.
void Program::BuildLoadedExecutables() {
  if (!is_from_binaries()) return;
  std::vector<Device*> unbuilt;
  for (Device* device : devices_) {
    const DeviceState state = StateFor(*device);
    if (state.status != CL_BUILD_NONE) return;
    if (state.binary->kind == BinaryKind::kExecutable) unbuilt.push_back(device);
  }
  Build(unbuilt, "");
}

Program::Executables Program::Pin() {
  std::call_once(implicit_build_, &Program::BuildLoadedExecutables, this);
  const std::lock_guard lock(mutex_);
  if (Executables pinned = pinned_.lock()) return pinned;
  auto executables = std::make_shared<std::vector<std::shared_ptr<Executable>>>();
  for (const DeviceState& state : states_) {
    if (state.executable && !is_building_) executables->push_back(state.executable);
  }
  pinned_ = executables;
  return executables;
}

}  // namespace heddle::ocl
