// Shared virtual memory, on devices whose addresses are the host's. There is nothing to map or migrate.

#include <bit>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "ocl_api/core/kernel.h"
#include "ocl_api/entry/api.h"
#include "ocl_api/entry/enqueue.h"
#include "ocl_api/entry/memory_flags.h"
#include "ocl_api/entry/transfer_commands.h"

namespace heddle::ocl {
namespace {

// Runs a function on the host in its turn.
class HostCommand final : public Command {
 public:
  HostCommand(Queue& queue, std::function<void()> action) : Command(queue), action_(std::move(action)) {}

 private:
  absl::Status Conclude(hal::Interval) override {
    action_();
    return absl::OkStatus();
  }

  std::function<void()> action_;
};

uint64_t AddressOf(const void* pointer) { return reinterpret_cast<uintptr_t>(pointer); }

// Memory that the context did not allocate is the application's to vouch for.
bool StaysInAllocation(const Queue& queue, const void* pointer, size_t size) {
  return pointer != nullptr && queue.context().svm_heap().Admits(pointer, size);
}

void* CL_API_CALL SvmAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  constexpr cl_svm_mem_flags kAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  Context* context = Context::From(handle);
  REQUIRE(context != nullptr && context->HasSvm(), nullptr);
  REQUIRE((flags & ~(kAccess | CL_MEM_SVM_FINE_GRAIN_BUFFER)) == 0 && std::popcount(flags & kAccess) <= 1, nullptr);
  REQUIRE(size > 0 && CanAllocate(*context, size), nullptr);
  REQUIRE(std::popcount(alignment) <= 1 && alignment <= os::HostBlock::kAlignment, nullptr);
  return context->svm_heap().Allocate(size);
}

void CL_API_CALL SvmFree(cl_context handle, void* pointer) {
  if (Context* context = Context::From(handle)) context->svm_heap().Free(pointer);
}

cl_int EnqueueSvmFree(cl_command_queue handle, cl_uint count, void** list,
                      void(CL_CALLBACK* free_function)(cl_command_queue, cl_uint, void**, void*), void* user_data,
                      cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE((count == 0) == (list == nullptr), CL_INVALID_VALUE);
  auto action = [=, &heap = queue.context().svm_heap(), pointers = std::vector(list, list + count)]() mutable {
    if (free_function != nullptr) return free_function(handle, count, pointers.data(), user_data);
    for (const void* pointer : pointers) heap.Free(pointer);
  };
  return Enqueue(std::make_unique<HostCommand>(queue, std::move(action)), CL_COMMAND_SVM_FREE,
                 {wait_count, wait_list, event});
}

cl_int EnqueueSvmMemcpy(cl_command_queue handle, cl_bool is_blocking, void* to, const void* from, size_t size,
                        cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  auto command = std::make_unique<Command>(queue);
  if (size > 0) {
    REQUIRE(StaysInAllocation(queue, to, size) && StaysInAllocation(queue, from, size), CL_INVALID_VALUE);
    REQUIRE(!(ByteRange{AddressOf(to), size}.Overlaps({AddressOf(from), size})), CL_MEM_COPY_OVERLAP);
    command->work = hal::Copy{{AddressOf(from)}, {AddressOf(to)}, {size, 1, 1}};
  }
  return Enqueue(std::move(command), CL_COMMAND_SVM_MEMCPY, {wait_count, wait_list, event}, is_blocking != CL_FALSE);
}

cl_int EnqueueSvmMemFill(cl_command_queue handle, void* pointer, const void* pattern, size_t pattern_size, size_t size,
                         cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(IsValidFill(pattern, pattern_size, AddressOf(pointer), size), CL_INVALID_VALUE);
  auto command = std::make_unique<Command>(queue);
  if (size > 0) {
    REQUIRE(StaysInAllocation(queue, pointer, size), CL_INVALID_VALUE);
    command->work = MakeFill(AddressOf(pointer), size, {static_cast<const std::byte*>(pattern), pattern_size});
  }
  return Enqueue(std::move(command), CL_COMMAND_SVM_MEMFILL, {wait_count, wait_list, event});
}

cl_int EnqueueSvmMap(cl_command_queue handle, cl_bool is_blocking, cl_map_flags flags, void* pointer, size_t size,
                     cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(size > 0 && StaysInAllocation(queue, pointer, size) && AreValidMapFlags(flags), CL_INVALID_VALUE);
  return Enqueue(std::make_unique<Command>(queue), CL_COMMAND_SVM_MAP, {wait_count, wait_list, event},
                 is_blocking != CL_FALSE);
}

cl_int EnqueueSvmUnmap(cl_command_queue handle, void* pointer, cl_uint wait_count, const cl_event* wait_list,
                       cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(pointer != nullptr, CL_INVALID_VALUE);
  return Enqueue(std::make_unique<Command>(queue), CL_COMMAND_SVM_UNMAP, {wait_count, wait_list, event});
}

cl_int EnqueueSvmMigrateMem(cl_command_queue handle, cl_uint count, const void** pointers, const size_t* sizes,
                            cl_mem_migration_flags flags, cl_uint wait_count, const cl_event* wait_list,
                            cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(queue.device().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(count > 0 && pointers != nullptr && AreValidMigrationFlags(flags), CL_INVALID_VALUE);
  for (cl_uint i = 0; i < count; ++i) {
    REQUIRE(StaysInAllocation(queue, pointers[i], sizes != nullptr ? sizes[i] : 0), CL_INVALID_VALUE);
  }
  return Enqueue(std::make_unique<Command>(queue), CL_COMMAND_SVM_MIGRATE_MEM, {wait_count, wait_list, event});
}

cl_int SetKernelArgSvmPointer(cl_kernel handle, cl_uint index, const void* pointer) {
  RESOLVE(Kernel, kernel, handle);
  REQUIRE(kernel.context().HasSvm(), CL_INVALID_OPERATION);
  REQUIRE(index < kernel.arguments().size(), CL_INVALID_ARG_INDEX);
  const ArgumentKind kind = kernel.abi().arguments[index].kind;
  REQUIRE(kind == ArgumentKind::kGlobal || kind == ArgumentKind::kConstant, CL_INVALID_ARG_VALUE);
  kernel.argument(index) = {.is_set = true, .svm_pointer = pointer};
  return CL_SUCCESS;
}

// A kernel can reach all of the host's memory, whatever it is told.
cl_int SetKernelExecInfo(cl_kernel handle, cl_kernel_exec_info name, size_t size, const void* value) {
  RESOLVE(Kernel, kernel, handle);
  REQUIRE(name == CL_KERNEL_EXEC_INFO_SVM_PTRS || name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM, CL_INVALID_VALUE);
  REQUIRE(kernel.context().HasSvm(), CL_INVALID_OPERATION);
  const bool has_right_size =
      name == CL_KERNEL_EXEC_INFO_SVM_PTRS ? size % sizeof(void*) == 0 : size == sizeof(cl_bool);
  return has_right_size && (value != nullptr || size == 0) ? CL_SUCCESS : CL_INVALID_VALUE;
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
  table.clSetKernelArgSVMPointer = kExport<SetKernelArgSvmPointer>;
  table.clSetKernelExecInfo = kExport<SetKernelExecInfo>;
}

}  // namespace heddle::ocl
