#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <cstring>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace heddle::ocl {

class Device;

// The last three parameters of every clGet...Info function. Its methods answer, and return the function's result.
class InfoReply {
 public:
  InfoReply(size_t capacity, void* value, size_t* size_ret) : capacity_(capacity), value_(value), size_ret_(size_ret) {}

  // The type is spelled out at each call, since the specification fixes its size.
  template <typename T>
  cl_int Value(std::type_identity_t<T> value) const {
    return Bytes(&value, sizeof value);
  }

  template <typename Range>
  cl_int Array(const Range& elements) const {
    return Bytes(std::data(elements), std::size(elements) * sizeof *std::data(elements));
  }

  cl_int Text(const std::string& text) const { return Bytes(text.c_str(), text.size() + 1); }
  cl_int Devices(std::span<Device* const> devices) const;
  cl_int Nothing() const { return Bytes(nullptr, 0); }

  // Reports the size and checks it, for an answer that the caller writes itself.
  cl_int Reserve(size_t size) const {
    if (value_ != nullptr && capacity_ < size) return CL_INVALID_VALUE;
    if (size_ret_ != nullptr) *size_ret_ = size;
    return CL_SUCCESS;
  }

 private:
  cl_int Bytes(const void* data, size_t size) const;

  size_t capacity_;
  void* value_;
  size_t* size_ret_;
};

cl_name_version NameVersion(std::string_view name, cl_version version);

// For the ..._WITH_VERSION queries.
std::vector<cl_name_version> WithVersion(std::span<const std::string> names, cl_version version);

}  // namespace heddle::ocl
