// Images in plain memory, for targets that sample in software. isa_backend/abi/image.h is the host's side of this.
//
// Formats and samplers are numbers that all work-items share. A variant usually knows them, and then every test on them
// folds away as these functions are inlined.
#pragma once

#include "bif_library/library.h"

typedef struct {
  ulong address, row_pitch, slice_pitch;
  int size[3];
  uint format, channel_order, channel_type;
} ImageDescriptor;

// An image travels as separate parameters, so that the inliner sees a constant format.
#define IMAGE_PARAMETERS global uchar *texels, constant ImageDescriptor *image, uint format
#define IMAGE texels, image, format

enum { kUnsignedNormalised, kSignedNormalised, kUnsigned, kSigned, kFloat };

HELPER uint EncodingOf(uint format) { return format >> 12 & 7; }
HELPER uint TexelBytes(uint format) { return format >> 24; }

// The functions below are inlined after images and samplers have been resolved; their prefix tells the compiler so.
// Positions are x, y and the slice or layer. "Channels" are in the order of storage, and not yet normalised.

BUILTIN bool __texel_exists(constant ImageDescriptor* image, int3 at);
// All zero unless `exists`.
BUILTIN uint4 __texel_load_integers(IMAGE_PARAMETERS, int3 at, bool exists);
BUILTIN float4 __texel_load_floats(IMAGE_PARAMETERS, int3 at, bool exists);
// From channels to a colour.
BUILTIN uint4 __texel_colour(uint format, uint4 channels);
BUILTIN float4 __texel_colour(uint format, float4 channels);
// Does nothing outside the image.
BUILTIN void __texel_store(IMAGE_PARAMETERS, int3 at, float4 colour);
BUILTIN void __texel_store(IMAGE_PARAMETERS, int3 at, int4 colour);
BUILTIN void __texel_store(IMAGE_PARAMETERS, int3 at, uint4 colour);

// The sampler applies to the first `dimensions` coordinates. In an array the third selects a layer.
BUILTIN uint4 __texel_sample_integers(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at);
BUILTIN uint4 __texel_sample_integers(IMAGE_PARAMETERS, uint sampler, int dimensions, float3 at);
BUILTIN float4 __texel_sample_floats(IMAGE_PARAMETERS, uint sampler, int dimensions, int3 at);
BUILTIN float4 __texel_sample_floats(IMAGE_PARAMETERS, uint sampler, int dimensions, float3 at);

// cl_intel_subgroups' blocks. Lane i moves element i of successive rows of a 2D image, with no conversion and with x
// counted in bytes. Reads past an edge repeat its texel, and writes there are dropped.
BUILTIN void __texel_load_block(IMAGE_PARAMETERS, int2 at, int element_bytes, int rows, private void* elements);
BUILTIN void __texel_store_block(IMAGE_PARAMETERS, int2 at, int element_bytes, int rows, private void* elements);
