#include "ocl_api/core/kernel.h"

#include <algorithm>
#include <utility>

#include "platform/base/arithmetic.h"

namespace heddle::ocl {
namespace {

bool HaveSameSignature(const KernelAbi& a, const KernelAbi& b) {
  return std::ranges::equal(a.arguments, b.arguments, [](const KernelArgument& x, const KernelArgument& y) {
    return x.kind == y.kind && x.size == y.size && x.type_name == y.type_name;
  });
}

}  // namespace

Kernel::Kernel(Program& program, Program::Executables pin, std::vector<Instance> instances)
    : program_(program.shared_from_this()),
      pin_(std::move(pin)),
      instances_(std::move(instances)),
      arguments_(abi().arguments.size()) {}

absl::StatusOr<std::shared_ptr<Kernel>> Kernel::Create(Program& program, const Program::Executables& executables,
                                                       std::string_view name) {
  std::vector<Instance> instances;
  for (const std::shared_ptr<Executable>& executable : *executables) {
    const std::vector<KernelAbi>& kernels = executable->binary().kernels;
    const auto found = std::ranges::find(kernels, name, &KernelAbi::name);
    if (found != kernels.end()) instances.push_back({executable, &*found});
  }
  if (instances.empty()) return absl::NotFoundError("no such kernel");
  const auto agrees = [&](const Instance& other) { return HaveSameSignature(*instances.front().abi, *other.abi); };
  if (instances.size() != executables->size() || !std::ranges::all_of(instances, agrees)) {
    return absl::InvalidArgumentError("the kernel differs between devices");
  }
  return std::make_shared<Kernel>(program, executables, std::move(instances));
}

std::shared_ptr<Kernel> Kernel::Clone() const {
  auto clone = std::make_shared<Kernel>(*program_, pin_, instances_);
  clone->arguments_ = arguments_;
  clone->indirect_access_ = indirect_access_;
  return clone;
}

std::shared_ptr<const AllocationSet> Kernel::IndirectAllocations() const {
  const auto& [names_svm, names_usm, any_host, any_device, any_shared] = indirect_access_;
  // Programs, the CTS among them, follow more pointers than they name, and on a GPU that would be a fault.
  const bool follows_pointers = names_svm || names_usm || any_host || any_device || any_shared;
  return follows_pointers ? context().allocations().All() : nullptr;
}

const Kernel::Instance* Kernel::On(const Device& device) const {
  const auto found = std::ranges::find_if(instances_, [&](auto& i) { return &i.executable->device() == &device; });
  return found == instances_.end() ? nullptr : &*found;
}

uint64_t Kernel::LayOutLocalMemory(const KernelAbi& abi, absl::FunctionRef<void(size_t, uint64_t)> place) const {
  uint64_t total = abi.local_bytes;
  for (size_t index = 0; index < arguments_.size(); ++index) {
    const uint64_t bytes = arguments_[index].local_bytes;
    if (bytes == 0) continue;
    if (bytes > UINT32_MAX) return UINT64_MAX;
    total = RoundUp(total, kMaxTypeAlignment);
    place(index, total);
    total += bytes;
  }
  return total;
}

}  // namespace heddle::ocl
