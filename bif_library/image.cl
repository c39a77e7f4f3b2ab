// The image builtins, for each type of image and access. They only unpack their arguments.
#include "bif_library/image.h"

// transforms/lower_images.cc replaces these, once it can see which kernel argument each image or sampler is.
#define ACCESSORS(Image)                                              \
  BUILTIN global uchar* __opaque_texels(Image image);                 \
  BUILTIN constant ImageDescriptor* __opaque_descriptor(Image image); \
  BUILTIN uint __opaque_format(Image image);
BUILTIN uint __opaque_sampler(sampler_t sampler);

#define UNPACKED __opaque_texels(image), __opaque_descriptor(image), __opaque_format(image)
#define SIZE(axis) __opaque_descriptor(image)->size[axis]

// For each type: its dimensions, the suffix of its coordinates' type, and how those become x, y and slice.
#define FOR_EACH_SAMPLED_TYPE(DEFINE, access)           \
  DEFINE(access image1d_t, 1, , (at, 0, 0))             \
  DEFINE(access image1d_array_t, 1, 2, (at.x, 0, at.y)) \
  DEFINE(access image2d_t, 2, 2, (at, 0))               \
  DEFINE(access image2d_array_t, 2, 4, (at.xyz))        \
  DEFINE(access image3d_t, 3, 4, (at.xyz))
#define FOR_EACH_TYPE(DEFINE, access) \
  FOR_EACH_SAMPLED_TYPE(DEFINE, access) DEFINE(access image1d_buffer_t, 1, , (at, 0, 0))
#define FOR_EACH_DEPTH_TYPE(DEFINE, access)     \
  DEFINE(access image2d_depth_t, 2, 2, (at, 0)) \
  DEFINE(access image2d_array_depth_t, 2, 4, (at.xyz))

#define QUERIES(Image, dimensions, width, position)                                                      \
  ACCESSORS(Image)                                                                                       \
  BUILTIN int get_image_width(Image image) { return SIZE(0); }                                           \
  BUILTIN int get_image_height(Image image) { return SIZE(1); }                                          \
  BUILTIN int get_image_depth(Image image) { return SIZE(2); }                                           \
  BUILTIN size_t get_image_array_size(Image image) { return SIZE(2); }                                   \
  BUILTIN int get_image_channel_order(Image image) { return __opaque_descriptor(image)->channel_order; } \
  BUILTIN int get_image_channel_data_type(Image image) { return __opaque_descriptor(image)->channel_type; }

#define SHAPES(access)                                                                          \
  BUILTIN int2 get_image_dim(access image2d_t image) { return (int2)(SIZE(0), SIZE(1)); }       \
  BUILTIN int2 get_image_dim(access image2d_array_t image) { return (int2)(SIZE(0), SIZE(1)); } \
  BUILTIN int4 get_image_dim(access image3d_t image) { return (int4)(SIZE(0), SIZE(1), SIZE(2), 0); }

#define READS(parameters, ...)                                                                                 \
  BUILTIN float4 read_imagef parameters { return __texel_sample_floats(UNPACKED, __VA_ARGS__); }               \
  BUILTIN half4 read_imageh parameters { return convert_half4(__texel_sample_floats(UNPACKED, __VA_ARGS__)); } \
  BUILTIN int4 read_imagei parameters { return as_int4(__texel_sample_integers(UNPACKED, __VA_ARGS__)); }      \
  BUILTIN uint4 read_imageui parameters { return __texel_sample_integers(UNPACKED, __VA_ARGS__); }

#define WITH_SAMPLER(DEFINE, Image, dimensions, width, position)                                                 \
  DEFINE((Image image, sampler_t sampler, int##width at), __opaque_sampler(sampler), dimensions, (int3)position) \
  DEFINE((Image image, sampler_t sampler, float##width at), __opaque_sampler(sampler), dimensions, (float3)position)

#define WITHOUT_SAMPLER(DEFINE, Image, dimensions, width, position) \
  DEFINE((Image image, int##width at), CLK_ADDRESS_NONE, dimensions, (int3)position)

#define SAMPLED_READS(...) WITH_SAMPLER(READS, __VA_ARGS__)
#define PLAIN_READS(...) WITHOUT_SAMPLER(READS, __VA_ARGS__)

#define WRITES(Image, dimensions, width, position)                                                                \
  BUILTIN void write_imagef(Image image, int##width at, float4 c) { __texel_store(UNPACKED, (int3)position, c); } \
  BUILTIN void write_imagei(Image image, int##width at, int4 c) { __texel_store(UNPACKED, (int3)position, c); }   \
  BUILTIN void write_imageui(Image image, int##width at, uint4 c) { __texel_store(UNPACKED, (int3)position, c); } \
  BUILTIN void write_imageh(Image image, int##width at, half4 c) { write_imagef(image, at, convert_float4(c)); }  \
  /* For SPIR-V, whose integers have no sign. */                                                                  \
  BUILTIN void __write_image_integers(Image image, int##width at, int4 c) {                                       \
    EncodingOf(__opaque_format(image)) == kSigned ? write_imagei(image, at, c)                                    \
                                                  : write_imageui(image, at, as_uint4(c));                        \
  }

FOR_EACH_TYPE(QUERIES, read_only)
FOR_EACH_TYPE(QUERIES, write_only)
FOR_EACH_TYPE(QUERIES, read_write)
SHAPES(read_only)
SHAPES(write_only)
SHAPES(read_write)
FOR_EACH_SAMPLED_TYPE(SAMPLED_READS, read_only)
FOR_EACH_TYPE(PLAIN_READS, read_only)
FOR_EACH_TYPE(PLAIN_READS, read_write)
FOR_EACH_TYPE(WRITES, write_only)
FOR_EACH_TYPE(WRITES, read_write)

// cl_khr_depth_images. A depth is stored and sampled as a red channel is.
#define DEPTH_QUERIES(Image, dimensions, width, position) \
  QUERIES(Image, dimensions, width, position)             \
  BUILTIN int2 get_image_dim(Image image) { return (int2)(SIZE(0), SIZE(1)); }

#define DEPTH_READ(parameters, ...) \
  BUILTIN float read_imagef parameters { return __texel_sample_floats(UNPACKED, __VA_ARGS__).x; }

#define SAMPLED_DEPTH_READS(...) WITH_SAMPLER(DEPTH_READ, __VA_ARGS__)
#define PLAIN_DEPTH_READ(...) WITHOUT_SAMPLER(DEPTH_READ, __VA_ARGS__)

#define DEPTH_WRITE(Image, dimensions, width, position)                \
  BUILTIN void write_imagef(Image image, int##width at, float depth) { \
    __texel_store(UNPACKED, (int3)position, (float4)depth);            \
  }

FOR_EACH_DEPTH_TYPE(DEPTH_QUERIES, read_only)
FOR_EACH_DEPTH_TYPE(DEPTH_QUERIES, write_only)
FOR_EACH_DEPTH_TYPE(DEPTH_QUERIES, read_write)
FOR_EACH_DEPTH_TYPE(SAMPLED_DEPTH_READS, read_only)
FOR_EACH_DEPTH_TYPE(PLAIN_DEPTH_READ, read_only)
FOR_EACH_DEPTH_TYPE(PLAIN_DEPTH_READ, read_write)
FOR_EACH_DEPTH_TYPE(DEPTH_WRITE, write_only)
FOR_EACH_DEPTH_TYPE(DEPTH_WRITE, read_write)

// cl_intel_subgroups and its relatives.
#define BLOCK_READ(access, name, Element, Block)                                    \
  BUILTIN Block intel_sub_group_block_read##name(access image2d_t image, int2 at) { \
    Block block;                                                                    \
    __texel_load_block(UNPACKED, at, sizeof(Element), vec_step(Block), &block);     \
    return block;                                                                   \
  }
#define BLOCK_WRITE(access, name, Element, Block)                                                \
  BUILTIN void intel_sub_group_block_write##name(access image2d_t image, int2 at, Block block) { \
    __texel_store_block(UNPACKED, at, sizeof(Element), vec_step(Block), &block);                 \
  }
#define BLOCK(suffix, Element, rows)                            \
  BLOCK_READ(read_only, suffix##rows, Element, Element##rows)   \
  BLOCK_READ(read_write, suffix##rows, Element, Element##rows)  \
  BLOCK_WRITE(write_only, suffix##rows, Element, Element##rows) \
  BLOCK_WRITE(read_write, suffix##rows, Element, Element##rows)
#define BLOCKS(suffix, Element) \
  BLOCK(suffix, Element, ) BLOCK(suffix, Element, 2) BLOCK(suffix, Element, 4) BLOCK(suffix, Element, 8)

BLOCKS(, uint)
BLOCKS(_ui, uint)
BLOCKS(_uc, uchar)
BLOCK(_uc, uchar, 16)
BLOCKS(_us, ushort)
BLOCK(_us, ushort, 16)
BLOCKS(_ul, ulong)
