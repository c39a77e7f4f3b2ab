// Addressing modes and filters. Where the specification leaves a read outside the image undefined, it gives the border
// colour, so no coordinate reaches other memory.
#include "bif_library/image.h"

#pragma OPENCL FP_CONTRACT OFF

HELPER uint AddressingOf(uint sampler) { return sampler & 0xe; }
HELPER bool HasBorder(uint sampler) {
  return AddressingOf(sampler) == CLK_ADDRESS_CLAMP || AddressingOf(sampler) == CLK_ADDRESS_NONE;
}

// From a coordinate to texels, with any repetition taken out.
HELPER float Unnormalise(uint sampler, float s, int size) {
  if (!(sampler & CLK_NORMALIZED_COORDS_TRUE)) return s;
  if (AddressingOf(sampler) == CLK_ADDRESS_REPEAT) s -= floor(s);
  if (AddressingOf(sampler) == CLK_ADDRESS_MIRRORED_REPEAT) s = fabs(s - 2 * rint(0.5f * s));
  return s * size;
}

// Keeps a whole number, or NaN, close enough to the image to convert, without bringing it or its successor inside.
HELPER int ToIndex(float whole, int size) {
  whole = whole > -2 ? whole : -2;
  return (int)(whole < size ? whole : size);
}

HELPER int Address(uint sampler, int i, int size) {
  if (HasBorder(sampler)) return i;
  if (AddressingOf(sampler) == CLK_ADDRESS_REPEAT) i = i < 0 ? i + size : i >= size ? i - size : i;
  return min(max(i, 0), size - 1);
}

HELPER int3 Address(constant ImageDescriptor* image, uint sampler, int dimensions, int3 at) {
  return (int3)(Address(sampler, at.x, image->size[0]), dimensions > 1 ? Address(sampler, at.y, image->size[1]) : 0,
                Address(dimensions > 2 ? sampler : CLK_ADDRESS_CLAMP_TO_EDGE, at.z, image->size[2]));
}

HELPER float3 Unnormalise(constant ImageDescriptor* image, uint sampler, int dimensions, float3 at) {
  return (float3)(Unnormalise(sampler, at.x, image->size[0]), Unnormalise(sampler, at.y, image->size[1]),
                  dimensions > 2 ? Unnormalise(sampler, at.z, image->size[2]) : rint(at.z));
}

HELPER int3 ToIndex(constant ImageDescriptor* image, float3 whole) {
  return (int3)(ToIndex(whole.x, image->size[0]), ToIndex(whole.y, image->size[1]), ToIndex(whole.z, image->size[2]));
}

HELPER bool Exists(constant ImageDescriptor* image, uint sampler, int3 at) {
  return !HasBorder(sampler) || __texel_exists(image, at);
}

// Not inlined here, since a filter has up to eight.
BUILTIN float4 __texel_tap(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at) {
  at = Address(image, sampler, dimensions, at);
  return __texel_load_floats(IMAGE, at, Exists(image, sampler, at));
}

HELPER float4 Blend(float4 a, float4 b, float t) {
#pragma OPENCL FP_CONTRACT ON
  return (1 - t) * a + t * b;
}

HELPER float4 Row(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at, float3 t) {
  return Blend(__texel_tap(IMAGE, sampler, dimensions, at),
               __texel_tap(IMAGE, sampler, dimensions, at + (int3)(1, 0, 0)), t.x);
}

HELPER float4 Plane(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at, float3 t) {
  const float4 top = Row(IMAGE, sampler, dimensions, at, t);
  return dimensions > 1 ? Blend(top, Row(IMAGE, sampler, dimensions, at + (int3)(0, 1, 0), t), t.y) : top;
}

HELPER float4 Linear(IMAGE_PARAMETERS, uint sampler, int dimensions, float3 texel) {
  texel -= (float3)(0.5f, 0.5f, dimensions > 2 ? 0.5f : 0);
  const float3 whole = floor(texel), t = texel - whole;
  const int3 at = ToIndex(image, whole);
  const float4 front = Plane(IMAGE, sampler, dimensions, at, t);
  return dimensions > 2 ? Blend(front, Plane(IMAGE, sampler, dimensions, at + (int3)(0, 0, 1), t), t.z) : front;
}

BUILTIN uint4 __texel_sample_integers(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at) {
  at = Address(image, sampler, dimensions, at);
  return __texel_colour(format, __texel_load_integers(IMAGE, at, Exists(image, sampler, at)));
}

BUILTIN uint4 __texel_sample_integers(IMAGE_PARAMETERS, uint sampler, int dimensions, float3 at) {
  const float3 texel = Unnormalise(image, sampler, dimensions, at);
  return __texel_sample_integers(IMAGE, sampler, dimensions, ToIndex(image, floor(texel)));
}

BUILTIN float4 __texel_sample_floats(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at) {
  return __texel_colour(format, __texel_tap(IMAGE, sampler, dimensions, at));
}

BUILTIN float4 __texel_sample_floats(IMAGE_PARAMETERS, uint sampler, int dimensions, float3 at) {
  const float3 texel = Unnormalise(image, sampler, dimensions, at);
  if (sampler & CLK_FILTER_LINEAR) return __texel_colour(format, Linear(IMAGE, sampler, dimensions, texel));
  return __texel_sample_floats(IMAGE, sampler, dimensions, ToIndex(image, floor(texel)));
}
