// Shared virtual memory.

#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "ocl_api/entry/api.h"
#include "ocl_api/entry/memory_flags.h"
#include "ocl_api/entry/pointer_commands.h"
#include "ocl_api/entry/transfer_commands.h"

namespace heddle::ocl {
namespace {

bool AreValidSvmFlags(const Context& context, cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags kAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  const cl_svm_mem_flags grain = flags & ~kAccess;
  const bool is_fine = (grain & ~cl_svm_mem_flags{CL_MEM_SVM_ATOMICS}) == CL_MEM_SVM_FINE_GRAIN_BUFFER;
  return std::popcount(flags & kAccess) <= 1 && (is_fine ? context.HasSystemSvm() : grain == 0 && context.HasSvm());
}

Created<void*> AllocateSvm(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  RESOLVE(Context, context, handle);
  REQUIRE(AreValidSvmFlags(context, flags) && IsValidAlignment(alignment), CL_INVALID_VALUE);
  REQUIRE(size > 0 && CanAllocate(context, size), CL_INVALID_BUFFER_SIZE);
  auto allocation = Allocation::Create(context.devices(), {Allocation::Kind::kSvm, size, nullptr, flags});
  if (!allocation.ok()) return context.Report(allocation.status());
  return context.allocations().Add(*std::move(allocation));
}

void* CL_API_CALL SvmAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return kExport<AllocateSvm>(context, flags, size, alignment, nullptr);
}

void CL_API_CALL SvmFree(cl_context handle, void* pointer) {
  if (Context* context = Context::From(handle)) context->allocations().Remove(pointer);
}

cl_int EnqueueSvmFree(cl_command_queue handle, cl_uint count, void** list,
                      void(CL_CALLBACK* free_function)(cl_command_queue, cl_uint, void**, void*), void* user_data,
                      cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE((count == 0) == (list == nullptr), CL_INVALID_VALUE);
  auto command = std::make_unique<Command>(queue);
  command->work = hal::HostCall{[=, &context = queue.context(), pointers = std::vector(list, list + count)]() mutable {
    if (free_function != nullptr) {
      free_function(handle, count, pointers.data(), user_data);
    } else {
      for (const void* pointer : pointers) context.allocations().Remove(pointer);
    }
    return absl::OkStatus();
  }};
  return Enqueue(std::move(command), CL_COMMAND_SVM_FREE, {wait_count, wait_list, event});
}

cl_int EnqueueSvmMemcpy(cl_command_queue handle, cl_bool is_blocking, void* to, const void* from, size_t size,
                        cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  return EnqueuePointerCopy(queue, CL_COMMAND_SVM_MEMCPY, is_blocking, to, from, size, {wait_count, wait_list, event});
}

cl_int EnqueueSvmMemFill(cl_command_queue handle, void* pointer, const void* pattern, size_t pattern_size, size_t size,
                         cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  return EnqueuePointerFill(queue, CL_COMMAND_SVM_MEMFILL, pointer, pattern, pattern_size, size,
                            {wait_count, wait_list, event});
}

cl_int EnqueueSvmMap(cl_command_queue handle, cl_bool is_blocking, cl_map_flags flags, void* pointer, size_t size,
                     cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(size > 0 && StaysInAllocation(queue, pointer, size) && AreValidMapFlags(flags), CL_INVALID_VALUE);
  return EnqueueInPlace(queue, CL_COMMAND_SVM_MAP, {wait_count, wait_list, event}, is_blocking != CL_FALSE);
}

cl_int EnqueueSvmUnmap(cl_command_queue handle, void* pointer, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(pointer != nullptr, CL_INVALID_VALUE);
  return EnqueueInPlace(queue, CL_COMMAND_SVM_UNMAP, {wait_count, wait_list, event});
}

cl_int EnqueueSvmMigrateMem(cl_command_queue handle, cl_uint count, const void** pointers, const size_t* sizes,
                            cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* wait_list,
                            cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(count > 0 && pointers != nullptr && AreValidMigrationFlags(flags), CL_INVALID_VALUE);
  for (cl_uint i = 0; i < count; ++i) {
    REQUIRE(StaysInAllocation(queue, pointers[i], sizes != nullptr ? sizes[i] : 0), CL_INVALID_VALUE);
  }
  return EnqueueInPlace(queue, CL_COMMAND_SVM_MIGRATE_MEM, {wait_count, wait_list, event});
}

}  // namespace

void AddSvmEntries(cl_icd_dispatch& table) {
  table.clSVMAlloc = SvmAlloc;
  table.clSVMFree = SvmFree;
  table.clEnqueueSVMFree = kExport<EnqueueSvmFree>;
  table.clEnqueueSVMMemcpy = kExport<EnqueueSvmMemcpy>;
  table.clEnqueueSVMMemFill = kExport<EnqueueSvmMemFill>;
  table.clEnqueueSVMMap = kExport<EnqueueSvmMap>;
  table.clEnqueueSVMUnmap = kExport<EnqueueSvmUnmap>;
  table.clEnqueueSVMMigrateMem = kExport<EnqueueSvmMigrateMem>;
}

}  // namespace heddle::ocl
