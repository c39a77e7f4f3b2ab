#include "ocl_api/core/sampler.h"

#include "ocl_api/entry/api.h"
#include "ocl_api/entry/info_reply.h"
#include "ocl_api/entry/property_list.h"

namespace heddle::ocl {
namespace {

using Properties = PropertyList<cl_sampler_properties>;

Created<cl_sampler> CreateChecked(cl_context handle, uint64_t is_normalised, uint64_t addressing, uint64_t filter,
                                  const Properties& properties) {
  RESOLVE(Context, context, handle);
  REQUIRE(properties.HasOnly({CL_SAMPLER_NORMALIZED_COORDS, CL_SAMPLER_ADDRESSING_MODE, CL_SAMPLER_FILTER_MODE}),
          CL_INVALID_VALUE);
  REQUIRE(is_normalised <= CL_TRUE && addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT &&
              (filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR),
          CL_INVALID_VALUE);
  const Sampler::Modes modes = {static_cast<cl_bool>(is_normalised), static_cast<cl_addressing_mode>(addressing),
                                static_cast<cl_filter_mode>(filter)};
  return std::make_shared<Sampler>(context, modes, properties.items())->Retain();
}

Created<cl_sampler> CreateSampler(cl_context context, cl_bool is_normalised, cl_addressing_mode addressing,
                                  cl_filter_mode filter) {
  return CreateChecked(context, is_normalised, addressing, filter, Properties(nullptr));
}

Created<cl_sampler> CreateSamplerWithProperties(cl_context context, const cl_sampler_properties* list) {
  const Properties properties(list);
  const Sampler::Modes defaults;
  return CreateChecked(context, properties.Find(CL_SAMPLER_NORMALIZED_COORDS).value_or(defaults.is_normalised),
                       properties.Find(CL_SAMPLER_ADDRESSING_MODE).value_or(defaults.addressing),
                       properties.Find(CL_SAMPLER_FILTER_MODE).value_or(defaults.filter), properties);
}

cl_int GetSamplerInfo(cl_sampler handle, cl_sampler_info name, size_t size, void* value, size_t* size_ret) {
  RESOLVE(Sampler, sampler, handle);
  const InfoReply reply(size, value, size_ret);
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT:
      return reply.Value<cl_uint>(sampler.reference_count());
    case CL_SAMPLER_CONTEXT:
      return reply.Value<cl_context>(sampler.context().handle());
    case CL_SAMPLER_NORMALIZED_COORDS:
      return reply.Value<cl_bool>(sampler.modes().is_normalised);
    case CL_SAMPLER_ADDRESSING_MODE:
      return reply.Value<cl_addressing_mode>(sampler.modes().addressing);
    case CL_SAMPLER_FILTER_MODE:
      return reply.Value<cl_filter_mode>(sampler.modes().filter);
    case CL_SAMPLER_PROPERTIES:
      return reply.Array(sampler.properties());
    default:
      return CL_INVALID_VALUE;
  }
}

}  // namespace

void AddSamplerEntries(cl_icd_dispatch& table) {
  table.clCreateSampler = kExport<CreateSampler>;
  table.clCreateSamplerWithProperties = kExport<CreateSamplerWithProperties>;
  table.clRetainSampler = kExport<Retain<Sampler>>;
  table.clReleaseSampler = kExport<Release<Sampler>>;
  table.clGetSamplerInfo = kExport<GetSamplerInfo>;
}

}  // namespace heddle::ocl
