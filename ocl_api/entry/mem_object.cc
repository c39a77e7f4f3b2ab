#include "ocl_api/core/mem_object.h"

#include <utility>

#include "ocl_api/entry/api.h"
#include "ocl_api/entry/info_reply.h"
#include "ocl_api/entry/memory_flags.h"
#include "ocl_api/entry/property_list.h"

namespace heddle::ocl {
namespace {

Created<cl_mem> CreateBufferWithProperties(cl_context handle, const cl_mem_properties* property_list,
                                           cl_mem_flags flags, size_t size, void* host_ptr) {
  RESOLVE(Context, context, handle);
  const PropertyList properties(property_list);
  REQUIRE(properties.HasOnly({}), CL_INVALID_PROPERTY);
  REQUIRE(AreValidFlags(flags), CL_INVALID_VALUE);
  REQUIRE(size > 0 && CanAllocate(context, size) && context.allocations().Admits(host_ptr, size),
          CL_INVALID_BUFFER_SIZE);
  REQUIRE(SuitsFlags(host_ptr, flags), CL_INVALID_HOST_PTR);
  absl::StatusOr<MemObject::Backing> backing = MemObject::NewBacking(context, flags, size, host_ptr);
  if (!backing.ok()) return context.Report(backing.status(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  return std::make_shared<Buffer>(*std::move(backing), flags, properties.items())->Retain();
}

Created<cl_mem> CreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr) {
  return CreateBufferWithProperties(context, nullptr, flags, size, host_ptr);
}

Created<cl_mem> CreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void* info) {
  RESOLVE(Buffer, parent, handle);
  REQUIRE(parent.parent() == nullptr, CL_INVALID_MEM_OBJECT);
  PROPAGATE(InheritFlags(parent, flags));
  REQUIRE(type == CL_BUFFER_CREATE_TYPE_REGION && info != nullptr, CL_INVALID_VALUE);
  const auto& region = *static_cast<const cl_buffer_region*>(info);
  REQUIRE(parent.Contains({region.origin, region.size}), CL_INVALID_VALUE);
  REQUIRE(region.size > 0, CL_INVALID_BUFFER_SIZE);
  REQUIRE(region.origin % kMaxTypeAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  return std::make_shared<Buffer>(parent.PartOfBacking({region.origin, region.size}), flags)->Retain();
}

bool UsesSvmPointer(const MemObject& object) {
  const std::shared_ptr<const Allocation> allocation = object.context().allocations().Find(object.application_memory());
  return allocation && allocation->request().kind == Allocation::Kind::kSvm;
}

cl_int GetMemObjectInfo(cl_mem handle, cl_mem_info name, size_t size, void* value, size_t* size_ret) {
  RESOLVE(MemObject, object, handle);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_MEM_TYPE:
      return reply.Value<cl_mem_object_type>(object.type());
    case CL_MEM_FLAGS:
      return reply.Value<cl_mem_flags>(object.flags());
    case CL_MEM_SIZE:
      return reply.Value<size_t>(object.size());
    case CL_MEM_OFFSET:
      return reply.Value<size_t>(object.parent() != nullptr ? object.offset() - object.parent()->offset() : 0);
    case CL_MEM_HOST_PTR:
      return reply.Value<void*>(object.application_memory());
    case CL_MEM_MAP_COUNT:
      return reply.Value<cl_uint>(object.map_count());
    case CL_MEM_REFERENCE_COUNT:
      return reply.Value<cl_uint>(object.reference_count());
    case CL_MEM_CONTEXT:
      return reply.Value<cl_context>(object.context().handle());
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return reply.Value<cl_mem>(object.parent());
    case CL_MEM_USES_SVM_POINTER:
      return reply.Value<cl_bool>(UsesSvmPointer(object));
    case CL_MEM_PROPERTIES:
      return reply.Array(object.properties());
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void AddMemObjectEntries(cl_icd_dispatch& table) {
  table.clCreateBuffer = kExport<CreateBuffer>;
  table.clCreateBufferWithProperties = kExport<CreateBufferWithProperties>;
  table.clCreateSubBuffer = kExport<CreateSubBuffer>;
  table.clRetainMemObject = kExport<Retain<MemObject>>;
  table.clReleaseMemObject = kExport<Release<MemObject>>;
  table.clGetMemObjectInfo = kExport<GetMemObjectInfo>;
  table.clSetMemObjectDestructorCallback = kExport<SetDestructorCallback<MemObject>>;
}

}  // namespace heddle::ocl
