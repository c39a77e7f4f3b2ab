// The part of the CUDA driver API that Heddle uses, declared here so that building needs no toolkit.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace heddle::cuda {

enum class Result : int {
  kSuccess = 0,
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kDeinitialized = 4,  // The process is exiting.
  kNotReady = 600,
  kIllegalAddress = 700,
  kAlreadyRegistered = 712,
};

using DeviceHandle = int;
using Uuid = std::array<uint8_t, 16>;
using Address = uint64_t;  // Of host or device memory: they share one address space.
using ContextHandle = struct OpaqueContext*;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using LibraryHandle = struct OpaqueLibrary*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;
using PoolHandle = struct OpaquePool*;

enum class DeviceAttribute : int {
  kMaxBlockX = 2,
  kMaxBlockY = 3,
  kMaxBlockZ = 4,
  kWarpSize = 10,
  kClockKilohertz = 13,
  kMultiprocessors = 16,
  kEccEnabled = 32,
  kL2Bytes = 38,
  kCapabilityMajor = 75,
  kCapabilityMinor = 76,
  kMaxSharedBytes = 97,  // For a kernel that opts in.
};

enum class FunctionAttribute : int { kMaxDynamicSharedBytes = 8 };
enum class PoolAttribute : int { kReleaseThreshold = 4 };
enum class JitOption : int { kErrorLog = 5, kErrorLogBytes = 6 };

inline constexpr unsigned kStreamNonBlocking = 1;  // Independent of the host's default stream.
inline constexpr unsigned kEventWithoutTiming = 2;
inline constexpr unsigned kRegisterForAllContexts = 1;
inline constexpr unsigned kRegisterForKernels = 2;

inline constexpr uint64_t kMaxPitch = INT32_MAX;

// CUDA_MEMCPY3D.
struct BoxCopy {
  struct Side {
    std::array<size_t, 4> origin_and_level{};
    int memory_type = 4;  // Whatever the address says.
    void* host = nullptr;
    Address address = 0;
    std::array<void*, 2> array_and_reserved{};
    size_t row_pitch = 0;
    size_t rows_per_slice = 0;
  };

  Side source;
  Side destination;
  std::array<size_t, 3> extent{};
};
static_assert(sizeof(BoxCopy) == 200);

// CUmemPoolProps, for plain memory on one device.
struct PoolProperties {
  int allocation_type = 1;
  int handle_types = 0;
  int location_type = 1;
  DeviceHandle device = 0;
  std::array<uint64_t, 9> reserved{};
};
static_assert(sizeof(PoolProperties) == 88);

// X(name, suffix of the exported symbol, parameters...). Each returns a Result.
#define HEDDLE_CUDA_FUNCTIONS(X)                                                                             \
  X(cuInit, , unsigned)                                                                                      \
  X(cuGetErrorString, , Result, const char**)                                                                \
  X(cuDeviceGetCount, , int*)                                                                                \
  X(cuDeviceGet, , DeviceHandle*, int)                                                                       \
  X(cuDeviceGetName, , char*, int, DeviceHandle)                                                             \
  X(cuDeviceGetUuid, _v2, Uuid*, DeviceHandle)                                                               \
  X(cuDeviceGetAttribute, , int*, DeviceAttribute, DeviceHandle)                                             \
  X(cuDeviceTotalMem, _v2, size_t*, DeviceHandle)                                                            \
  X(cuDevicePrimaryCtxRetain, , ContextHandle*, DeviceHandle)                                                \
  X(cuCtxPushCurrent, _v2, ContextHandle)                                                                    \
  X(cuCtxPopCurrent, _v2, ContextHandle*)                                                                    \
  X(cuMemPoolCreate, , PoolHandle*, const PoolProperties*)                                                   \
  X(cuMemPoolSetAttribute, , PoolHandle, PoolAttribute, void*)                                               \
  X(cuMemAllocFromPoolAsync, , Address*, size_t, PoolHandle, StreamHandle)                                   \
  X(cuMemFreeAsync, , Address, StreamHandle)                                                                 \
  X(cuMemHostAlloc, , void**, size_t, unsigned)                                                              \
  X(cuMemHostRegister, _v2, void*, size_t, unsigned)                                                         \
  X(cuMemHostUnregister, , void*)                                                                            \
  X(cuMemHostGetDevicePointer, _v2, Address*, void*, unsigned)                                               \
  X(cuMemcpyAsync, , Address, Address, size_t, StreamHandle)                                                 \
  X(cuMemcpy3DAsync, _v2, const BoxCopy*, StreamHandle)                                                      \
  X(cuMemsetD8Async, , Address, uint8_t, size_t, StreamHandle)                                               \
  X(cuMemsetD16Async, , Address, uint16_t, size_t, StreamHandle)                                             \
  X(cuMemsetD32Async, , Address, uint32_t, size_t, StreamHandle)                                             \
  X(cuLibraryLoadData, , LibraryHandle*, const void*, JitOption*, void**, unsigned, void*, void**, unsigned) \
  X(cuLibraryUnload, , LibraryHandle)                                                                        \
  X(cuLibraryGetModule, , ModuleHandle*, LibraryHandle)                                                      \
  X(cuModuleGetFunction, , FunctionHandle*, ModuleHandle, const char*)                                       \
  X(cuFuncSetAttribute, , FunctionHandle, FunctionAttribute, int)                                            \
  X(cuLaunchKernel, , FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,  \
    StreamHandle, void**, void**)                                                                            \
  X(cuStreamCreate, , StreamHandle*, unsigned)                                                               \
  X(cuStreamSynchronize, , StreamHandle)                                                                     \
  X(cuStreamDestroy, _v2, StreamHandle)                                                                      \
  X(cuEventCreate, , EventHandle*, unsigned)                                                                 \
  X(cuEventRecord, , EventHandle, StreamHandle)                                                              \
  X(cuEventQuery, , EventHandle)                                                                             \
  X(cuEventSynchronize, , EventHandle)                                                                       \
  X(cuEventElapsedTime, , float*, EventHandle, EventHandle)                                                  \
  X(cuEventDestroy, _v2, EventHandle)

}  // namespace heddle::cuda
