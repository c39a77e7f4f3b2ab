#include "ocl_api/core/queue.h"

#include <utility>

#include "ocl_api/entry/api.h"
#include "ocl_api/entry/enqueue.h"
#include "ocl_api/entry/info_reply.h"
#include "ocl_api/entry/property_list.h"

namespace heddle::ocl {
namespace {

cl_int CheckProperties(cl_command_queue_properties properties, const PropertyList<cl_queue_properties>& list) {
  const auto has = [&](cl_command_queue_properties bit) { return (properties & bit) != 0; };
  REQUIRE(list.HasOnly({CL_QUEUE_PROPERTIES, CL_QUEUE_SIZE}), CL_INVALID_VALUE);
  REQUIRE(!has(~(Queue::kSupportedProperties | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT)), CL_INVALID_VALUE);
  if (has(CL_QUEUE_ON_DEVICE)) {
    return has(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) ? CL_INVALID_QUEUE_PROPERTIES : CL_INVALID_VALUE;
  }
  return has(CL_QUEUE_ON_DEVICE_DEFAULT) || list.Find(CL_QUEUE_SIZE) ? CL_INVALID_VALUE : CL_SUCCESS;
}

Created<cl_command_queue> CreateQueue(cl_context context_handle, cl_device_id device_handle,
                                      cl_command_queue_properties properties,
                                      const PropertyList<cl_queue_properties>& list) {
  RESOLVE(Context, context, context_handle);
  RESOLVE(Device, device, device_handle);
  REQUIRE(context.Contains(device), CL_INVALID_DEVICE);
  PROPAGATE(CheckProperties(properties, list));
  absl::StatusOr<std::shared_ptr<hal::Stream>> stream = device.hal().CreateStream();
  if (!stream.ok()) return context.Report(stream.status());
  return std::make_shared<Queue>(context, device, *std::move(stream), properties, list.items())->Retain();
}

Created<cl_command_queue> CreateCommandQueue(cl_context context, cl_device_id device,
                                             cl_command_queue_properties properties) {
  return CreateQueue(context, device, properties, PropertyList<cl_queue_properties>(nullptr));
}

Created<cl_command_queue> CreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                           const cl_queue_properties* properties) {
  const PropertyList list(properties);
  return CreateQueue(context, device, list.Find(CL_QUEUE_PROPERTIES).value_or(0), list);
}

cl_int GetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t size, void* value,
                           size_t* size_ret) {
  RESOLVE(Queue, queue, handle);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_QUEUE_CONTEXT:
      return reply.Value<cl_context>(queue.context().handle());
    case CL_QUEUE_DEVICE:
      return reply.Value<cl_device_id>(queue.device().handle());
    case CL_QUEUE_REFERENCE_COUNT:
      return reply.Value<cl_uint>(queue.reference_count());
    case CL_QUEUE_PROPERTIES:
      return reply.Value<cl_command_queue_properties>(queue.properties());
    case CL_QUEUE_PROPERTIES_ARRAY:
      return reply.Array(queue.property_list());
    case CL_QUEUE_DEVICE_DEFAULT:
      return reply.Value<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE:
      return CL_INVALID_COMMAND_QUEUE;  // Only device queues have one.
    default:
      return CL_INVALID_VALUE;
  }
}

cl_int Flush(cl_command_queue handle) {
  RESOLVE(Queue, queue, handle);
  return CL_SUCCESS;
}

cl_int Finish(cl_command_queue handle) {
  RESOLVE(Queue, queue, handle);
  return queue.Finish() ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
}

template <cl_command_type kType>
cl_int EnqueueMarkerOrBarrier(cl_command_queue handle, cl_uint wait_count, const cl_event* wait_list, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  auto command = std::make_unique<Command>(queue);
  command->follows_earlier_commands = wait_count == 0;
  command->blocks_later_commands = kType == CL_COMMAND_BARRIER;
  return Enqueue(std::move(command), kType, {wait_count, wait_list, event});
}

cl_int EnqueueMarker(cl_command_queue handle, cl_event* event) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(event != nullptr, CL_INVALID_VALUE);
  return EnqueueMarkerOrBarrier<CL_COMMAND_MARKER>(handle, 0, nullptr, event);
}

cl_int EnqueueBarrier(cl_command_queue handle) {
  return EnqueueMarkerOrBarrier<CL_COMMAND_BARRIER>(handle, 0, nullptr, nullptr);
}

cl_int EnqueueWaitForEvents(cl_command_queue handle, cl_uint count, const cl_event* list) {
  RESOLVE(Queue, queue, handle);
  REQUIRE(count > 0 && list != nullptr, CL_INVALID_VALUE);
  const cl_int error = EnqueueMarkerOrBarrier<CL_COMMAND_BARRIER>(handle, count, list, nullptr);
  return error == CL_INVALID_EVENT_WAIT_LIST ? CL_INVALID_EVENT : error;
}

}  // namespace

void AddQueueEntries(cl_icd_dispatch& table) {
  table.clCreateCommandQueue = kExport<CreateCommandQueue>;
  table.clCreateCommandQueueWithProperties = kExport<CreateCommandQueueWithProperties>;
  table.clRetainCommandQueue = kExport<Retain<Queue>>;
  table.clReleaseCommandQueue = kExport<Release<Queue>>;
  table.clGetCommandQueueInfo = kExport<GetCommandQueueInfo>;
  table.clFlush = kExport<Flush>;
  table.clFinish = kExport<Finish>;
  table.clEnqueueMarkerWithWaitList = kExport<EnqueueMarkerOrBarrier<CL_COMMAND_MARKER>>;
  table.clEnqueueBarrierWithWaitList = kExport<EnqueueMarkerOrBarrier<CL_COMMAND_BARRIER>>;
  table.clEnqueueMarker = kExport<EnqueueMarker>;
  table.clEnqueueBarrier = kExport<EnqueueBarrier>;
  table.clEnqueueWaitForEvents = kExport<EnqueueWaitForEvents>;
}

}  // namespace heddle::ocl
