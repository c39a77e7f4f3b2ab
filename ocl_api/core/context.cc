#include "ocl_api/core/context.h"

#include <cstdio>
#include <string>

namespace heddle::ocl {

cl_int Context::Report(const absl::Status& failure, cl_int error) const {
  const std::string message(failure.message());
  if (on_error_) {
    on_error_(message.c_str());
  } else if (!absl::IsResourceExhausted(failure)) {
    // Programs probe for memory and handle the refusal. Anything else would leave the user with only a number.
    std::fprintf(stderr, "heddle: %s\n", message.c_str());
  }
  return error;
}

}  // namespace heddle::ocl
