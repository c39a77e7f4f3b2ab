// Random commands on overlapping sub-buffers, each on any device of the context, against a plain array.

#include <algorithm>
#include <random>

#include "testing/device/fixture.h"

namespace heddle {
namespace {

constexpr size_t kAlignedInts = 32;
constexpr size_t kInts = 32 * kAlignedInts;  // A page, so that an Intel GPU uses the host's memory in place.

class Migration : public DeviceTest {
 protected:
  struct Part {
    cl_mem buffer;
    size_t first;
    size_t count;
  };

  void Run(cl_mem whole, bool has_kernels) {
    std::vector<Part> parts = {{whole, 0, kInts}};
    while (parts.size() < 8) {
      const size_t first = Below(kInts / kAlignedInts) * kAlignedInts, count = 1 + Below(kInts - first);
      parts.push_back({SubBuffer(whole, first, count), first, count});
    }
    std::vector<cl_command_queue> queues;
    queues.reserve(devices.size());
    for (cl_device_id each : devices) queues.push_back(Create(clCreateCommandQueue, context, each, 0));
    if (has_kernels) kernel_ = BuildKernel("kernel void k(global int* p) { p[get_global_id(0)] += 3; }");
    const auto any_part = [&] { return parts[Below(parts.size())]; };

    previous_ = NewEvent();
    ASSERT_CL(clEnqueueMarker(queue, previous_));
    for (int step = 0; step < 200; ++step) {
      queue = queues[Below(queues.size())];
      ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 1, previous_, nullptr));
      const Part part = any_part();
      switch (Below(has_kernels ? 6 : 5)) {
        case 0:
          Fill(part, step);
          break;
        case 1:
          Copy(any_part(), part);
          break;
        case 2:
          WriteThroughMap(part, -step);
          break;
        case 3:
          ASSERT_CL(clEnqueueMigrateMemObjects(queue, 1, &part.buffer, Below(2), 0, nullptr, nullptr));
          break;
        case 4:
          ASSERT_EQ(Download(part.buffer), Ints(&model_[part.first], &model_[part.first] + part.count)) << step;
          break;
        default:
          Add(part);
      }
      ASSERT_CL(clEnqueueMarker(queue, previous_ = NewEvent()));
    }
    EXPECT_EQ(Download(whole), model_);
  }

 private:
  size_t Below(size_t limit) { return random_() % limit; }

  void Fill(const Part& part, int value) {
    const size_t at = Below(part.count), count = 1 + Below(part.count - at);
    EXPECT_CL(clEnqueueFillBuffer(queue, part.buffer, &value, 4, 4 * at, 4 * count, 0, nullptr, nullptr));
    std::fill_n(&model_[part.first + at], count, value);
  }

  void Copy(const Part& from, const Part& to) {
    const size_t count = 1 + Below(std::min(from.count, to.count));
    const bool overlaps = from.first < to.first + count && to.first < from.first + count;
    EXPECT_EQ(clEnqueueCopyBuffer(queue, from.buffer, to.buffer, 0, 0, 4 * count, 0, nullptr, nullptr),
              overlaps ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    if (!overlaps) std::copy_n(&model_[from.first], count, &model_[to.first]);
  }

  void WriteThroughMap(const Part& part, int value) {
    void* mapped =
        Create(clEnqueueMapBuffer, queue, part.buffer, CL_TRUE, CL_MAP_WRITE, 0, 4 * part.count, 0, nullptr, nullptr);
    const size_t at = Below(part.count);
    static_cast<int*>(mapped)[at] = model_[part.first + at] = value;
    EXPECT_CL(clEnqueueUnmapMemObject(queue, part.buffer, mapped, 0, nullptr, nullptr));
  }

  void Add(const Part& part) {
    SetArguments(kernel_, part.buffer);
    EXPECT_CL(Launch(kernel_, {part.count}));
    std::for_each_n(&model_[part.first], part.count, [](int& value) { value += 3; });
  }

  std::mt19937 random_{1};
  Ints model_ = Iota(kInts);
  cl_kernel kernel_ = nullptr;
  cl_event* previous_ = nullptr;
};

TEST_F(Migration, TransfersSeeEachOther) { Run(Upload(Iota(kInts)), false); }

TEST_F(Migration, TransfersSeeEachOtherInTheHostsMemory) {
  alignas(4096) static int host[kInts];
  std::iota(host, host + kInts, 0);
  Run(Create(clCreateBuffer, context, CL_MEM_USE_HOST_PTR, sizeof host, host), false);
}

TEST_F(Migration, KernelsAndTransfersSeeEachOther) { Run(Upload(Iota(kInts)), true); }

}  // namespace
}  // namespace heddle
