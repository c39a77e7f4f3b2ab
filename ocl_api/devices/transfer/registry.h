#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "ocl_api/hal/device.h"

namespace heddle::transfer {

struct CompileRequest {
  std::string_view source;
  std::string options;
  std::string_view kernel;
  LaunchAssumptions assumptions;
  uint32_t image_format = 0;  // The packed TexelFormat of every image argument, which the code may assume too.
};

// Devices cannot see the compiler, so whoever creates them lends it.
using Compiler =
    std::function<absl::StatusOr<std::pair<KernelAbi, KernelCode>>(const TargetInfo&, const CompileRequest&)>;

// One kernel of bif_library/transfers/transfers.cl, built one way.
struct Form {
  std::string_view kernel;   // A literal.
  uint32_t dimensions = 1;   // Of its range, and of its images if it has any.
  uint32_t texel_bytes = 0;  // Zero if it has none.
  bool is_stateless = false;
  bool has_hardware_images = false;

  auto operator<=>(const Form&) const = default;
};

// The unsigned integer format of that size.
TexelFormat RawFormat(uint32_t texel_bytes);

// A device's built-in kernels. Each form is compiled when it is first used, and lasts as long as the device.
class Registry {
 public:
  struct Entry {
    KernelAbi abi;
    std::unique_ptr<hal::Kernel> code;
  };

  Registry(hal::Device& device, Compiler compile) : device_(device), compile_(std::move(compile)) {}

  absl::StatusOr<const Entry*> Find(const Form& form);

 private:
  hal::Device& device_;
  const Compiler compile_;
  std::mutex mutex_;
  std::map<Form, Entry> entries_;
};

}  // namespace heddle::transfer
