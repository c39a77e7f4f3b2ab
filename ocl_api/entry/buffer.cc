#include "ocl_api/core/buffer.h"

#include <algorithm>
#include <bit>

#include "ocl_api/entry/api.h"
#include "ocl_api/entry/info_reply.h"
#include "ocl_api/entry/property_list.h"

namespace heddle::ocl {
namespace {

constexpr cl_mem_flags kDeviceAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
constexpr cl_mem_flags kHostAccess = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr cl_mem_flags kHostPointer = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

bool AreConsistent(cl_mem_flags flags) {
  return (flags & ~(kDeviceAccess | kHostAccess | kHostPointer)) == 0 && std::popcount(flags & kDeviceAccess) <= 1 &&
         std::popcount(flags & kHostAccess) <= 1 &&
         ((flags & CL_MEM_USE_HOST_PTR) == 0 || (flags & kHostPointer) == CL_MEM_USE_HOST_PTR);
}

Created<cl_mem> CreateBufferWithProperties(cl_context handle, const cl_mem_properties* property_list,
                                           cl_mem_flags flags, size_t size, void* host_ptr) {
  RESOLVE(Context, context, handle);
  const PropertyList properties(property_list);
  REQUIRE(properties.HasOnly({}), CL_INVALID_PROPERTY);
  REQUIRE(AreConsistent(flags), CL_INVALID_VALUE);
  const auto can_hold = [&](const Device* device) { return size <= device->info().max_allocation_bytes; };
  REQUIRE(size > 0 && std::ranges::any_of(context.devices(), can_hold), CL_INVALID_BUFFER_SIZE);
  REQUIRE((host_ptr != nullptr) == ((flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) != 0), CL_INVALID_HOST_PTR);

  auto* const contents = static_cast<std::byte*>(host_ptr);
  const absl::StatusOr<std::shared_ptr<Buffer>> buffer =
      Buffer::Create(context,
                     {.flags = flags == 0 ? CL_MEM_READ_WRITE : flags,
                      .range = {0, size},
                      .application_memory = (flags & CL_MEM_USE_HOST_PTR) != 0 ? contents : nullptr,
                      .properties = properties.items()},
                     contents);
  if (!buffer.ok()) return context.Report(buffer.status(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  return (*buffer)->Retain();
}

Created<cl_mem> CreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr) {
  return CreateBufferWithProperties(context, nullptr, flags, size, host_ptr);
}

// A sub-buffer takes each kind of access from its parent, or narrows it.
cl_int InheritFlags(cl_mem_flags parent, cl_mem_flags& flags) {
  REQUIRE(AreConsistent(flags) && (flags & kHostPointer) == 0, CL_INVALID_VALUE);
  for (const cl_mem_flags kind : {kDeviceAccess, kHostAccess, kHostPointer}) {
    const cl_mem_flags limit = parent & kind;
    const cl_mem_flags wanted = flags & kind;
    if (wanted == 0) flags |= limit;
    const bool is_unlimited = limit == 0 || limit == CL_MEM_READ_WRITE;
    REQUIRE(wanted == 0 || wanted == limit || wanted == CL_MEM_HOST_NO_ACCESS || is_unlimited, CL_INVALID_VALUE);
  }
  return CL_SUCCESS;
}

Created<cl_mem> CreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info) {
  RESOLVE(Buffer, parent, handle);
  REQUIRE(parent.parent() == nullptr, CL_INVALID_MEM_OBJECT);
  PROPAGATE(InheritFlags(parent.flags(), flags));
  REQUIRE(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE);
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  REQUIRE(parent.Contains({region.origin, region.size}), CL_INVALID_VALUE);
  REQUIRE(region.size > 0, CL_INVALID_BUFFER_SIZE);
  REQUIRE(region.origin % kMaxTypeAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  return parent.CreateSubBuffer(flags, {region.origin, region.size})->Retain();
}

cl_int GetMemObjectInfo(cl_mem handle, cl_mem_info name, size_t size, void* value, size_t* size_ret) {
  RESOLVE(Buffer, buffer, handle);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_MEM_TYPE:
      return reply.Value<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER);
    case CL_MEM_FLAGS:
      return reply.Value<cl_mem_flags>(buffer.flags());
    case CL_MEM_SIZE:
      return reply.Value<size_t>(buffer.size());
    case CL_MEM_OFFSET:
      return reply.Value<size_t>(buffer.offset());
    case CL_MEM_HOST_PTR:
      return reply.Value<void*>(buffer.description().application_memory);
    case CL_MEM_MAP_COUNT:
      return reply.Value<cl_uint>(buffer.map_count());
    case CL_MEM_REFERENCE_COUNT:
      return reply.Value<cl_uint>(buffer.reference_count());
    case CL_MEM_CONTEXT:
      return reply.Value<cl_context>(buffer.context().handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return reply.Value<cl_mem>(buffer.parent());
    case CL_MEM_USES_SVM_POINTER:
      return reply.Value<cl_bool>(CL_FALSE);
    case CL_MEM_PROPERTIES:
      return reply.Array(buffer.description().properties);
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void AddBufferEntries(cl_icd_dispatch& table) {
  table.clCreateBuffer = kExport<CreateBuffer>;
  table.clCreateBufferWithProperties = kExport<CreateBufferWithProperties>;
  table.clCreateSubBuffer = kExport<CreateSubBuffer>;
  table.clRetainMemObject = kExport<Retain<Buffer>>;
  table.clReleaseMemObject = kExport<Release<Buffer>>;
  table.clGetMemObjectInfo = kExport<GetMemObjectInfo>;
  table.clSetMemObjectDestructorCallback = kExport<SetDestructorCallback<Buffer>>;
}

}  // namespace heddle::ocl
