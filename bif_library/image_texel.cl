// Reads, writes and converts single texels.
#include "bif_library/image.h"

enum { kZero = 4, kOne = 5 };

HELPER uint SourceOf(uint format, int component) { return format >> 3 * component & 7; }
HELPER uint ChannelBits(uint format) { return format >> 16 & 0xff; }
HELPER uint4 Widths(uint format) { return ChannelBits(format) + (uint4)(0, format >> 15 & 1, 0, 0); }
HELPER uint4 Masks(uint format) { return (uint4)UINT_MAX >> (32 - Widths(format)); }

// Shifts count modulo 32, so these are also the positions within each channel's word.
HELPER uint4 Offsets(uint format) {
  const uint4 widths = Widths(format);
  return (uint4)(0, widths.x, widths.x + widths.y, widths.x + widths.y + widths.z);
}

// The stored value that stands for 1.0.
HELPER float4 Unit(uint format) {
  return convert_float4(EncodingOf(format) == kSignedNormalised ? Masks(format) >> 1 : Masks(format));
}

HELPER global uchar* AddressOf(IMAGE_PARAMETERS, int3 at) {
  return texels + (at.z * image->slice_pitch + at.y * image->row_pitch + at.x * (ulong)TexelBytes(format));
}

BUILTIN bool __texel_exists(constant ImageDescriptor* image, int3 at) {
  return ((uint)at.x < (uint)image->size[0]) & ((uint)at.y < (uint)image->size[1]) &
         ((uint)at.z < (uint)image->size[2]);
}

HELPER uint4 LoadWords(global const uchar* p, uint bytes) {
  if (bytes == 4) return (uint4)(*(global const uint*)p, 0, 0, 0);
  if (bytes == 16) return *(global const uint4*)p;
  if (bytes == 8) return (uint4)(*(global const uint2*)p, 0, 0);
  return (uint4)(bytes == 2 ? *(global const ushort*)p : *p, 0, 0, 0);
}

HELPER void StoreWords(global uchar* p, uint bytes, uint4 words) {
  if (bytes == 4) {
    *(global uint*)p = words.x;
  } else if (bytes == 16) {
    *(global uint4*)p = words;
  } else if (bytes == 8) {
    *(global uint2*)p = words.xy;
  } else if (bytes == 2) {
    *(global ushort*)p = words.x;
  } else {
    *p = words.x;
  }
}

BUILTIN uint4 __texel_load_integers(IMAGE_PARAMETERS, int3 at, bool exists) {
  const uint4 words = exists ? LoadWords(AddressOf(IMAGE, at), TexelBytes(format)) : 0;
  const uint bits = ChannelBits(format);
  const uint4 holders = bits == 32 ? words : bits == 16 ? words.xxyy : words.xxxx;
  const uint4 channels = holders >> Offsets(format) & Masks(format);
  const bool is_signed = EncodingOf(format) == kSigned || EncodingOf(format) == kSignedNormalised;
  return is_signed ? as_uint4(as_int4(channels << (32 - bits)) >> (int)(32 - bits)) : channels;
}

BUILTIN float4 __texel_load_floats(IMAGE_PARAMETERS, int3 at, bool exists) {
  const uint4 channels = __texel_load_integers(IMAGE, at, exists);
  if (EncodingOf(format) == kFloat) {
    return ChannelBits(format) == 32 ? as_float4(channels) : convert_float4(as_half4(convert_ushort4(channels)));
  }
  // The most negative value means -1.0, like the one above it.
  const int4 least = -as_int4(Masks(format) >> 1);
  return convert_float4(EncodingOf(format) == kSignedNormalised ? max(as_int4(channels), least) : as_int4(channels));
}

HELPER uint Component(uint source, uint4 channels, uint one) {
  const uint stored = source == 0 ? channels.x : source == 1 ? channels.y : source == 2 ? channels.z : channels.w;
  return source == kZero ? 0 : source == kOne ? one : stored;
}

HELPER uint4 Swizzle(uint format, uint4 channels, uint one) {
  return (uint4)(Component(SourceOf(format, 0), channels, one), Component(SourceOf(format, 1), channels, one),
                 Component(SourceOf(format, 2), channels, one), Component(SourceOf(format, 3), channels, one));
}

BUILTIN uint4 __texel_colour(uint format, uint4 channels) { return Swizzle(format, channels, 1); }

// For each width that a format has, the unit times its rounded reciprocal is exactly 1.0.
BUILTIN float4 __texel_colour(uint format, float4 channels) {
  if (EncodingOf(format) != kFloat) channels *= 1 / Unit(format);
  return as_float4(Swizzle(format, as_uint4(channels), as_uint(1.0f)));
}

// A channel that several components come from takes the first of them.
HELPER uint Channel(uint format, uint channel, uint4 colour) {
  return SourceOf(format, 0) == channel   ? colour.x
         : SourceOf(format, 1) == channel ? colour.y
         : SourceOf(format, 2) == channel ? colour.z
         : SourceOf(format, 3) == channel ? colour.w
                                          : 0;
}

HELPER uint4 Unswizzle(uint format, uint4 colour) {
  return (uint4)(Channel(format, 0, colour), Channel(format, 1, colour), Channel(format, 2, colour),
                 Channel(format, 3, colour));
}

HELPER void StoreChannels(IMAGE_PARAMETERS, int3 at, uint4 channels) {
  const uint4 fields = (channels & Masks(format)) << Offsets(format);
  const uint low = fields.x | fields.y, high = fields.z | fields.w;
  const uint bits = ChannelBits(format);
  const uint4 words = bits == 32 ? fields : (uint4)(bits == 16 ? low : low | high, high, 0, 0);
  if (__texel_exists(image, at)) StoreWords(AddressOf(IMAGE, at), TexelBytes(format), words);
}

BUILTIN void __texel_store(IMAGE_PARAMETERS, int3 at, uint4 colour) {
  StoreChannels(IMAGE, at, min(Unswizzle(format, colour), Masks(format)));
}

BUILTIN void __texel_store(IMAGE_PARAMETERS, int3 at, int4 colour) {
  const int4 most = as_int4(Masks(format) >> 1);
  StoreChannels(IMAGE, at, as_uint4(clamp(as_int4(Unswizzle(format, as_uint4(colour))), ~most, most)));
}

HELPER uint4 Encode(uint format, float4 values) {
  if (EncodingOf(format) == kFloat) {
    return ChannelBits(format) == 32 ? as_uint4(values) : convert_uint4(as_ushort4(convert_half4_rte(values)));
  }
  // Written so that NaN becomes zero.
  const float4 negative = EncodingOf(format) == kSignedNormalised ? (values < -1 ? -1 : values < 0 ? values : 0) : 0;
  values = values > 0 ? values : negative;
  return as_uint4(convert_int4_rte((values < 1 ? values : 1) * Unit(format)));
}

BUILTIN void __texel_store(IMAGE_PARAMETERS, int3 at, float4 colour) {
  StoreChannels(IMAGE, at, Encode(format, as_float4(Unswizzle(format, as_uint4(colour)))));
}
