#include "tools/bench/user/user_kernel.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "platform/base/status_macros.h"
#include "platform/os/files.h"
#include "tools/bench/session.h"
#include "tools/bench/user/local_sizes.h"
#include "tools/build_option.h"

namespace heddle::bench {
namespace {

using Kind = ArgumentSpec::Kind;

// What the benchmarks of one kernel share.
struct Job {
  UserKernel request;
  std::string source;
  std::map<size_t, std::string> contents;  // By argument, once needed.
};

bool IsMemory(const ArgumentSpec& spec) { return spec.kind == Kind::kBuffer || spec.kind == Kind::kImage; }
bool FollowsGroupSize(const ArgumentSpec& spec) { return spec.kind == Kind::kLocal && spec.extent.empty(); }

cl::array<size_t, 3> SidesOf(Extent extent, size_t absent) {
  extent.resize(3, absent);
  return {extent[0], extent[1], extent[2]};
}

cl_image_format FormatOf(const ValueType& type) {
  const std::map<const NumberType*, cl_channel_type> channels = {
      {&kUchar, CL_UNORM_INT8},    {&kChar, CL_SNORM_INT8},  {&kUshort, CL_UNORM_INT16}, {&kShort, CL_SNORM_INT16},
      {&kUint, CL_UNSIGNED_INT32}, {&kInt, CL_SIGNED_INT32}, {&kHalf, CL_HALF_FLOAT},    {&kFloat, CL_FLOAT}};
  const cl_channel_order order = type.lanes == 1 ? CL_R : type.lanes == 2 ? CL_RG : CL_RGBA;
  return {order, channels.at(type.number)};
}

cl::Kernel BuildKernel(Session& session, const Job& job) {
  const UserKernel& request = job.request;
  cl_int status = CL_SUCCESS;
  const cl::Program program = job.source.starts_with("\177ELF")
                                  ? cl::Program(session.context(), {session.device()},
                                                {{job.source.begin(), job.source.end()}}, nullptr, &status)
                                  : cl::Program(session.context(), job.source, false, &status);
  session.Check(status, "creating the program");
  std::string options = "-cl-kernel-arg-info";
  tools::AppendBuildOption("-I" + std::filesystem::absolute(request.path).parent_path().string(), options);
  std::vector<std::string> names;
  for (const cl::Kernel& kernel : session.BuildKernels(program, absl::StrCat(options, " ", request.build_options))) {
    if (names.emplace_back(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>()) == request.name) return kernel;
  }
  session.Expect(!names.empty(), "the file has no kernel");
  session.Expect(request.name.empty() && names.size() == 1, "--kernel must name one of: " + absl::StrJoin(names, ", "));
  return session.ok() ? cl::Kernel(program, names.front().c_str()) : cl::Kernel();
}

// Drivers check little more than sizes, and a number that is taken for a buffer would crash them.
void CheckParameter(Session& session, const cl::Kernel& kernel, cl_uint index, const ArgumentSpec& spec) {
  cl_int status = CL_SUCCESS;
  const std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index, &status);
  if (status != CL_SUCCESS || type.empty()) return;
  const cl_kernel_arg_address_qualifier space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index);
  const bool is_image = kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) != CL_KERNEL_ARG_ACCESS_NONE;
  const Kind kind = is_image                                 ? Kind::kImage
                    : type == "sampler_t"                    ? Kind::kSampler
                    : space == CL_KERNEL_ARG_ADDRESS_LOCAL   ? Kind::kLocal
                    : space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? Kind::kValue
                                                             : Kind::kBuffer;
  const std::optional<ValueType> value = kind == Kind::kValue ? FindValueType(type) : std::nullopt;
  session.Expect(
      kind == spec.kind && (!value || value->name() == spec.type.name()),
      absl::StrFormat("'%s' does not suit parameter %d, %s%s %s", spec.text, index,
                      kind == Kind::kLocal ? "local " : "", type, kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)));
}

class Launch {
 public:
  Launch(Session& session, Job& job, const Extent& local_size)
      : session_(session), job_(job), kernel_(BuildKernel(session, job)), local_size_(local_size) {
    if (!session.ok()) return;
    const auto required = kernel_.getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(session.device());
    if (local_size_.empty() && required[0] != 0) {
      local_size_.assign(required.begin(), required.begin() + job.request.global_size.size());
    }
    const size_t parameters = kernel_.getInfo<CL_KERNEL_NUM_ARGS>();
    session.Expect(parameters == specs().size(),
                   absl::StrFormat("the kernel takes %d arguments, not %d", parameters, specs().size()));
    for (cl_uint i = 0; i < parameters && session.ok(); ++i) CheckParameter(session, kernel_, i, specs()[i]);
    SetArguments();
  }

  void Enqueue() {
    const Extent& global = job_.request.global_size;
    const cl_int status =
        clEnqueueNDRangeKernel(session_.queue()(), kernel_(), global.size(), nullptr, global.data(),
                               local_size_.empty() ? nullptr : local_size_.data(), 0, nullptr, nullptr);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE) {
      const char* refusal = "the device or the kernel does not allow this local size";
      job_.request.sweeps ? session_.Skip(refusal) : session_.Expect(false, refusal);
    }
    session_.Check(status, "clEnqueueNDRangeKernel");
  }

  // Of one launch on the initial contents: the buffers and images that it changes.
  std::vector<Output> Outputs() {
    SetArguments();
    Enqueue();
    std::vector<Output> outputs;
    for (const auto& [index, memory] : memory_) {
      const ArgumentSpec& spec = specs()[index];
      std::string bytes = spec.kind == Kind::kImage
                              ? session_.DownloadImage(cl::Image2D(memory(), true), SidesOf(spec.extent, 1))
                              : session_.Download(cl::Buffer(memory(), true));
      if (bytes != job_.contents[index]) outputs.push_back({index, spec.type.number->name, std::move(bytes)});
    }
    return outputs;
  }

 private:
  const std::vector<ArgumentSpec>& specs() const { return job_.request.arguments; }

  void SetArguments() {
    memory_.clear();
    for (cl_uint i = 0; i < specs().size() && session_.ok(); ++i) {
      session_.Check(SetArgument(i, specs()[i]), absl::StrCat("setting '", specs()[i].text, "'").c_str());
    }
  }

  cl_int SetArgument(cl_uint index, const ArgumentSpec& spec) {
    if (spec.kind == Kind::kValue) return kernel_.setArg(index, spec.pattern.size(), spec.pattern.data());
    if (spec.kind == Kind::kLocal) {
      return kernel_.setArg(index, cl::Local(spec.bytes() * (FollowsGroupSize(spec) ? Volume(local_size_) : 1)));
    }
    if (spec.kind == Kind::kSampler) {
      return kernel_.setArg(index,
                            samplers_[index] = cl::Sampler(session_.context(), CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                                           spec.is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
    }
    const size_t largest = session_.device().getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>();
    session_.Expect(spec.bytes() <= largest,
                    absl::StrCat("'", spec.text, "' is over the device's limit of ", largest, " bytes"));
    if (!session_.ok()) return CL_INVALID_BUFFER_SIZE;
    std::string& contents = job_.contents[index];
    if (contents.empty()) contents = spec.Contents(index);
    cl::Memory& memory = memory_[index];
    if (spec.kind == Kind::kBuffer) {
      memory = session_.Upload(contents);
    } else {
      memory = session_.UploadImage(spec.extent.size() == 2 ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_IMAGE3D,
                                    FormatOf(spec.type), SidesOf(spec.extent, 0), contents);
    }
    return kernel_.setArg(index, memory);
  }

  Session& session_;
  Job& job_;
  cl::Kernel kernel_;
  Extent local_size_;
  std::map<cl_uint, cl::Memory> memory_;
  std::map<cl_uint, cl::Sampler> samplers_;
};

Work WorkOf(const UserKernel& kernel) {
  Work work = {.items = Volume(kernel.global_size)};
  work.operations = work.items * kernel.operations_per_item;
  work.bytes = work.items * kernel.bytes_per_item;
  for (const ArgumentSpec& spec : kernel.arguments) {
    if (IsMemory(spec) && kernel.bytes_per_item == 0) work.bytes += spec.bytes();
  }
  return work;
}

absl::StatusOr<std::vector<Extent>> LocalSizesOf(const UserKernel& kernel) {
  const bool needs_local_size = std::ranges::any_of(kernel.arguments, FollowsGroupSize);
  std::vector<Extent> sizes = kernel.sweeps ? LikelyLocalSizes(kernel.global_size) : kernel.local_sizes;
  for (const Extent& size : sizes) {
    if (size.size() != kernel.global_size.size()) {
      return absl::InvalidArgumentError("--local and --global need the same number of dimensions");
    }
  }
  if (sizes.empty() && needs_local_size) return absl::InvalidArgumentError("local memory of [group] needs --local");
  if (sizes.empty() || (kernel.sweeps && !needs_local_size)) sizes.emplace(sizes.begin());
  return sizes;
}

}  // namespace

absl::StatusOr<std::vector<Benchmark>> UserKernelBenchmarks(const UserKernel& kernel) {
  if (kernel.global_size.empty()) return absl::InvalidArgumentError("a kernel needs --global=SIZE");
  ASSIGN_OR_RETURN(const std::vector<Extent> local_sizes, LocalSizesOf(kernel));
  ASSIGN_OR_RETURN(std::string source, os::ReadFile(kernel.path));
  const auto job = std::make_shared<Job>(kernel, std::move(source));
  const std::string name = kernel.name.empty() ? std::filesystem::path(kernel.path).stem().string() : kernel.name;
  std::vector<Benchmark> benchmarks;
  for (const Extent& size : local_sizes) {
    const auto prepare = [job, size](Session& session) {
      const auto launch = std::make_shared<Launch>(session, *job, size);
      return Workload{.work = WorkOf(job->request),
                      .enqueue = [launch] { launch->Enqueue(); },
                      .outputs = [launch] { return launch->Outputs(); }};
    };
    benchmarks.push_back({absl::StrCat(name, "/local=", size.empty() ? "auto" : absl::StrJoin(size, "x")), prepare});
  }
  return benchmarks;
}

}  // namespace heddle::bench
