// Kernels that read, sample and write images, one texel for each work-item.

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"
#include "tools/bench/session.h"
#include "tools/bench/suite/suite.h"

namespace heddle::bench {
namespace {

using Sides = cl::array<size_t, 3>;

struct Format {
  bool is_normalised() const {
    return format.image_channel_data_type == CL_UNORM_INT8 || format.image_channel_data_type == CL_UNORM_INT16;
  }
  bool is_integer() const { return channel->is_integer && !is_normalised(); }
  Number scale() const { return is_normalised() ? channel->highest : 1; }
  size_t channels() const { return format.image_channel_order == CL_R ? 1 : 4; }

  const char* name;
  cl_image_format format;
  const NumberType* channel;
};

constexpr Format kFormats[] = {
    {"rgba8", {CL_RGBA, CL_UNORM_INT8}, &kUchar},
    {"rgba16", {CL_RGBA, CL_UNORM_INT16}, &kUshort},
    {"rgba8ui", {CL_RGBA, CL_UNSIGNED_INT8}, &kUchar},
    {"rgba16f", {CL_RGBA, CL_HALF_FLOAT}, &kHalf},
    {"rgba32f", {CL_RGBA, CL_FLOAT}, &kFloat},
    {"r8", {CL_R, CL_UNORM_INT8}, &kUchar},
    {"r32f", {CL_R, CL_FLOAT}, &kFloat},
};

struct Shape {
  const char* name;
  cl_mem_object_type type;
  const char* lanes;  // Of a coordinate.
  size_t filtered_sides;
  Sides sizes[2];
};

constexpr Shape kShapes[] = {
    {"2d", CL_MEM_OBJECT_IMAGE2D, "xy", 2, {{64, 64, 0}, {1024, 1024, 0}}},
    {"2d_array", CL_MEM_OBJECT_IMAGE2D_ARRAY, "xyzw", 2, {{32, 32, 4}, {512, 512, 4}}},
    {"3d", CL_MEM_OBJECT_IMAGE3D, "xyzw", 3, {{16, 16, 16}, {128, 128, 64}}},
};

struct Sampling {
  const char* name;
  const char* sampler;  // None for a plain read.
  bool is_linear;
  // Which texel stands for the one at a position past the side's end. A negative one is the border.
  int (*address)(int position, int side);
};

constexpr int ClampToEdge(int position, int side) { return std::min(position, side - 1); }
constexpr int ClampToBorder(int position, int side) { return position < side ? position : -1; }
constexpr int Wrap(int position, int side) { return position % side; }
constexpr int Mirror(int position, int side) { return position < side ? position : 2 * side - 1 - position; }

constexpr Sampling kSamplings[] = {
    {"read", nullptr, false, ClampToEdge},
    {"nearest", "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST", false, ClampToEdge},
    {"linear", "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR", true, ClampToEdge},
    {"linear_border", "CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR", true, ClampToBorder},
    {"linear_repeat", "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR", true, Wrap},
    {"linear_mirror", "CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR", true, Mirror},
};

// Samples fall a quarter of the way from the centre of the texel kShift further on to the centre of the next.
constexpr int kShift = 2;

constexpr char kPrologue[] = R"(
    const int4 at = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    const size_t i = (at.z * get_global_size(1) + at.y) * get_global_size(0) + at.x;)";

struct Picture {
  Picture(const Shape& its_shape, const Format& its_format, const Sides& its_sides)
      : shape(its_shape),
        format(its_format),
        sides(its_sides),
        layers(std::max<size_t>(sides[2], 1)),
        count(sides[0] * sides[1] * layers),
        texels(format.channel->Random(count * format.channels(), 0, format.is_integer() ? 255 : format.scale(), 1)) {}

  cl::NDRange range() const { return {sides[0], sides[1], layers}; }
  const char* suffix() const { return format.is_integer() ? "ui" : "f"; }

  // What the kernels keep of a texel: the sum of its channels.
  std::vector<float> Sums() const {
    std::vector<float> sums(count, format.channels() == 1 ? 1 : 0);
    for (size_t i = 0; i < count * format.channels(); ++i) {
      sums[i / format.channels()] += format.channel->Load(texels, i) / format.scale();
    }
    return sums;
  }

  const Shape& shape;
  const Format& format;
  Sides sides;
  size_t layers;
  size_t count;
  std::string texels;
};

// Sampling is separable, so the host does it one side at a time.
std::vector<Number> Sample(const Picture& picture, const Sampling& sampling) {
  std::vector<float> values = picture.Sums();
  size_t stride = 1;
  for (size_t d = 0; d < picture.shape.filtered_sides && sampling.sampler != nullptr; stride *= picture.sides[d++]) {
    const std::vector<float> before = values;
    for (size_t i = 0; i < values.size(); ++i) {
      const int position = i / stride % picture.sides[d];
      const auto further = [&](int distance) {
        const int source = sampling.address(position + distance, picture.sides[d]);
        return source < 0 ? 0 : before[i + (source - position) * stride];
      };
      values[i] = sampling.is_linear ? 0.75F * further(kShift) + 0.25F * further(kShift + 1) : further(kShift);
    }
  }
  return {values.begin(), values.end()};
}

std::string Coordinate(const Picture& picture, const Sampling& sampling) {
  if (sampling.sampler == nullptr) return absl::StrCat("at.", picture.shape.lanes);
  const bool is_normalised = sampling.address == Wrap || sampling.address == Mirror;
  return absl::Substitute("sampler, ((convert_float4(at) + (float4)($0f, $0f, $1f, 0)) * $2).$3", kShift + 0.75,
                          picture.shape.filtered_sides == 3 ? kShift + 0.75 : 0.25,
                          is_normalised ? absl::StrCat("(1.0f / ", picture.sides[0], ")") : "1", picture.shape.lanes);
}

Workload Read(Session& session, const Picture& picture, const Sampling& sampling) {
  const cl::Image2D image =
      session.UploadImage(picture.shape.type, picture.format.format, picture.sides, picture.texels);
  const cl::Buffer out = session.Allocate(picture.count * kFloat.size);
  const cl::Kernel kernel =
      session.Build(absl::Substitute(R"(
      kernel void apply(read_only image$0_t image, global float* out) {
        const sampler_t sampler = $1;
        $2
        const float4 texel = convert_float4(read_image$3(image, $4));
        out[i] = texel.x + texel.y + texel.z + texel.w;
      })",
                                     picture.shape.name, sampling.sampler ? sampling.sampler : "CLK_FILTER_NEAREST",
                                     kPrologue, picture.suffix(), Coordinate(picture, sampling)));
  // Hardware filters with few bits.
  const Number tolerance = sampling.is_linear ? 0x1p-7 : 0x1p-16;
  return {.work = {.items = picture.count},
          .enqueue = session.Bind(kernel, picture.range(), {}, image, out),
          .check = [&session, out, tolerance, wanted = Sample(picture, sampling)] {
            session.ExpectNumbers(kFloat, session.Download(out), wanted, tolerance, 1);
          }};
}

// Each channel of a texel gets the same value.
Workload Write(Session& session, const Picture& picture) {
  const Format& format = picture.format;
  std::vector<Number> values;
  std::vector<Number> wanted;
  for (size_t i = 0; i < 4093; ++i) {
    values.push_back(format.channel->Load(picture.texels, i) / format.scale());
    wanted.insert(wanted.end(), format.channels(), format.channel->Load(picture.texels, i));
  }
  const cl::Image2D image = session.UploadImage(picture.shape.type, format.format, picture.sides, picture.texels);
  const cl::Buffer in = session.Upload(Repeat(kFloat.Pack(values), picture.count * kFloat.size));
  const cl::Kernel kernel =
      session.Build(absl::Substitute(R"(
      #ifdef cl_khr_3d_image_writes
      #pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
      #endif
      kernel void apply(write_only image$0_t image, global const float* in) {
        $1
        write_image$2(image, at.$3, ($4)(in[i]));
      })",
                                     picture.shape.name, kPrologue, picture.suffix(), picture.shape.lanes,
                                     format.is_integer() ? "uint4" : "float4"),
                    picture.shape.type == CL_MEM_OBJECT_IMAGE3D ? "defined(cl_khr_3d_image_writes)" : "1");
  return {.work = {.items = picture.count},
          .enqueue = session.Bind(kernel, picture.range(), {}, image, in),
          .check = [&session, &format, image, sides = picture.sides, wanted] {
            session.ExpectNumbers(*format.channel, session.DownloadImage(image, sides), wanted);
          }};
}

void AddOperations(const Shape& shape, const Format& format, std::vector<Benchmark>& benchmarks) {
  const auto add = [&](const char* operation, const auto& prepare) {
    for (size_t size = 0; size < std::size(kItemCounts); ++size) {
      benchmarks.push_back(
          {absl::StrCat("image/", shape.name, "/", operation, "/", format.name, "/", kItemCounts[size]),
           [&shape, &format, size, prepare](Session& s) { return prepare(s, {shape, format, shape.sizes[size]}); }});
    }
  };
  const bool is_commonest = &shape == kShapes && &format == kFormats;
  for (const Sampling& sampling : kSamplings) {
    if ((sampling.is_linear && format.is_integer()) || (sampling.address != ClampToEdge && !is_commonest)) continue;
    add(sampling.name, [&sampling](Session& s, const Picture& picture) { return Read(s, picture, sampling); });
  }
  add("write", [](Session& s, const Picture& picture) { return Write(s, picture); });
}

}  // namespace

// Every format in two dimensions, and the first format in every shape.
void AddImageBenchmarks(std::vector<Benchmark>& benchmarks) {
  for (const Shape& shape : kShapes) {
    for (const Format& format : kFormats) {
      if (&shape == kShapes || &format == kFormats) AddOperations(shape, format, benchmarks);
    }
  }
}

}  // namespace heddle::bench
