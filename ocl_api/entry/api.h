// What every entry point shares: early returns with OpenCL's error codes, and the wrapper that makes the C ABI.
#pragma once

#include <exception>
#include <string_view>
#include <vector>

#include "ocl_api/core/object.h"

#define REQUIRE(condition, error)     \
  do {                                \
    if (!(condition)) return (error); \
  } while (false)

#define PROPAGATE(expression)                                                       \
  do {                                                                              \
    if (const cl_int failure = (expression); failure != CL_SUCCESS) return failure; \
  } while (false)

// Declares `name`, a reference to the object behind `handle`, or returns the error for a bad handle of that type.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a declarator.
#define RESOLVE(Type, name, handle)                         \
  Type* const name##_or_null = Type::From(handle);          \
  REQUIRE(name##_or_null != nullptr, Type::kInvalidHandle); \
  [[maybe_unused]] Type& name = *name##_or_null
// NOLINTEND(bugprone-macro-parentheses)

// An ExtensionFunction, whose type is checked against Khronos's header.
#define EXTENSION_FUNCTION(name, function) \
  ExtensionFunction { #name, reinterpret_cast<void*>(name##_fn{kExport<function>}) }

namespace heddle::ocl {

// The result of an entry point that has an errcode_ret parameter.
template <typename Pointer>
struct Created {
  // NOLINTBEGIN(google-explicit-constructor): entry points return one or the other.
  Created(cl_int failure) : error(failure) {}
  Created(Pointer created, cl_int failure = CL_SUCCESS) : value(created), error(failure) {}
  // NOLINTEND(google-explicit-constructor)

  Pointer value = nullptr;
  cl_int error;
};

// Only the standard library throws, and only when it cannot allocate.
template <auto kFunction>
struct CAbi;

template <typename... Parameters, cl_int (*kFunction)(Parameters...)>
struct CAbi<kFunction> {
  static cl_int CL_API_CALL Call(Parameters... parameters) {
    try {
      return kFunction(parameters...);
    } catch (const std::exception&) {
      return CL_OUT_OF_HOST_MEMORY;
    }
  }
};

template <typename Pointer, typename... Parameters, Created<Pointer> (*kFunction)(Parameters...)>
struct CAbi<kFunction> {
  static Pointer CL_API_CALL Call(Parameters... parameters, cl_int* errcode_ret) {
    Created<Pointer> result = CL_OUT_OF_HOST_MEMORY;
    try {
      result = kFunction(parameters...);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): `result` says so already.
    }
    if (errcode_ret != nullptr) *errcode_ret = result.error;
    return result.value;
  }
};

// What the dispatch table holds for an entry point.
template <auto kFunction>
inline constexpr auto kExport = &CAbi<kFunction>::Call;

template <typename Type>
cl_int Retain(typename Type::Handle handle) {
  RESOLVE(Type, object, handle);
  object.Retain();
  return CL_SUCCESS;
}

template <typename Type>
cl_int Release(typename Type::Handle handle) {
  RESOLVE(Type, object, handle);
  return object.Release() ? CL_SUCCESS : Type::kInvalidHandle;
}

template <typename Type>
cl_int SetDestructorCallback(typename Type::Handle handle, void(CL_CALLBACK* notify)(typename Type::Handle, void*),
                             void* user_data) {
  RESOLVE(Type, object, handle);
  REQUIRE(notify != nullptr, CL_INVALID_VALUE);
  object.destructor_callbacks().Add([=] { notify(handle, user_data); });
  return CL_SUCCESS;
}

// Each file of entry points fills in its slots.
void AddPlatformEntries(cl_icd_dispatch& table);
void AddDeviceInfoEntries(cl_icd_dispatch& table);
void AddContextEntries(cl_icd_dispatch& table);
void AddQueueEntries(cl_icd_dispatch& table);
void AddEventEntries(cl_icd_dispatch& table);
void AddMemObjectEntries(cl_icd_dispatch& table);
void AddImageEntries(cl_icd_dispatch& table);
void AddSamplerEntries(cl_icd_dispatch& table);
void AddBufferTransferEntries(cl_icd_dispatch& table);
void AddImageTransferEntries(cl_icd_dispatch& table);
void AddSvmEntries(cl_icd_dispatch& table);
void AddProgramEntries(cl_icd_dispatch& table);
void AddProgramInfoEntries(cl_icd_dispatch& table);
void AddKernelEntries(cl_icd_dispatch& table);
void AddKernelInfoEntries(cl_icd_dispatch& table);
void AddLaunchEntries(cl_icd_dispatch& table);
void AddUnsupportedEntries(cl_icd_dispatch& table);

// An entry point that has no slot, and that programs ask for by name.
struct ExtensionFunction {
  std::string_view name;
  void* address;
};
using ExtensionFunctions = std::vector<ExtensionFunction>;

ExtensionFunctions KernelFunctions();
ExtensionFunctions LaunchFunctions();
ExtensionFunctions UsmFunctions();

}  // namespace heddle::ocl
