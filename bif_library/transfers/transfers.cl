// The built-in transfer kernels. ocl_api/devices/transfer builds them with these macros:
//
//   STATELESS    1 for offsets of 64 bits. Those of 32 bits let a GPU address a buffer through a surface.
//   DIMENSIONS   Of the images, or 0 for the kernels that take none.
//   TEXEL_BYTES  The images have the unsigned integer format of this size, so their bits pass unchanged.
//
// A buffer pointer is a multiple of 128 bytes. The offsets and pitches that follow it may be anything.

#if STATELESS
typedef ulong Offset;
#else
typedef uint Offset;
#endif

// The first byte of this work-item's row in a box.
static Offset RowAt(Offset at, Offset row_pitch, Offset slice_pitch) {
  return at + (Offset)get_global_id(1) * row_pitch + (Offset)get_global_id(2) * slice_pitch;
}

#if DIMENSIONS == 0

// A work-item writes the part of a row that lies in one aligned chunk.
#define CHUNK_BYTES 16

typedef struct {
  Offset first;
  Offset end;
} Span;

static Span OwnPartOf(Offset row, Offset bytes) {
  const Offset chunk = (row / CHUNK_BYTES + (Offset)get_global_id(0)) * CHUNK_BYTES;
  return (Span){max(chunk, row), min(chunk + CHUNK_BYTES, row + bytes)};
}

static bool IsWholeChunk(Span span) { return span.end == span.first + CHUNK_BYTES; }

static void CopyRow(global const uchar* from, Offset from_row, global uchar* to, Offset to_row, Offset bytes) {
  const Span span = OwnPartOf(to_row, bytes);
  global const uchar* source = from + (from_row + (span.first - to_row));
  if (!IsWholeChunk(span)) {
    for (Offset i = span.first; i < span.end; ++i) to[i] = source[i - span.first];
  } else if ((from_row - to_row) % sizeof(uint) == 0) {
    *(global uint4*)(to + span.first) = vload4(0, (global const uint*)source);
  } else {
    *(global uint4*)(to + span.first) = as_uint4(vload16(0, source));
  }
}

kernel void copy_buffer(global const uchar* from, Offset from_at, global uchar* to, Offset to_at, Offset bytes) {
  CopyRow(from, from_at, to, to_at, bytes);
}

kernel void copy_rectangle(global const uchar* from, Offset from_at, Offset from_row_pitch, Offset from_slice_pitch,
                           global uchar* to, Offset to_at, Offset to_row_pitch, Offset to_slice_pitch, Offset bytes) {
  CopyRow(from, RowAt(from_at, from_row_pitch, from_slice_pitch), to, RowAt(to_at, to_row_pitch, to_slice_pitch),
          bytes);
}

// What belongs at each offset, modulo the size of the largest pattern.
typedef struct {
  uint4 chunks[128 / CHUNK_BYTES];
} Pattern;

kernel void fill_buffer(global uchar* to, Offset to_at, Offset row_pitch, Offset slice_pitch, Offset bytes,
                        Pattern pattern) {
  const Span span = OwnPartOf(RowAt(to_at, row_pitch, slice_pitch), bytes);
  if (IsWholeChunk(span)) {
    *(global uint4*)(to + span.first) = pattern.chunks[span.first % sizeof pattern / CHUNK_BYTES];
  } else {
    for (Offset i = span.first; i < span.end; ++i) to[i] = ((const uchar*)&pattern)[i % sizeof pattern];
  }
}

// Both arguments are one buffer, and only one of their surfaces has compression on. That decides whether this resolves
// the buffer or compresses it again.
kernel void translate_auxiliary(global const uint4* from, global uint4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

#else  // A work-item for each texel, from the images' origin.

#if DIMENSIONS == 1
#define IMAGE image1d_t
#define HERE ((int)get_global_id(0))
#elif DIMENSIONS == 2
#define IMAGE image2d_t
#define HERE ((int2)(get_global_id(0), get_global_id(1)))
#else
#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable
#define IMAGE image3d_t
#define HERE ((int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0))
#endif

#if TEXEL_BYTES == 1
typedef uchar Channel;
#elif TEXEL_BYTES == 2
typedef ushort Channel;
#else
typedef uint Channel;
#endif

#define CHANNELS (TEXEL_BYTES / sizeof(Channel))

typedef union {
  uint4 colour;
  uint channels[4];
} Texel;

static Offset TexelAt(Offset at, Offset row_pitch, Offset slice_pitch) {
  return RowAt(at, row_pitch, slice_pitch) + (Offset)get_global_id(0) * TEXEL_BYTES;
}

static bool IsAligned(Offset at, Offset row_pitch, Offset slice_pitch) {
  return (at | row_pitch | slice_pitch) % sizeof(Channel) == 0;
}

kernel void copy_buffer_to_image(global const uchar* from, Offset at, Offset row_pitch, Offset slice_pitch,
                                 write_only IMAGE to) {
  global const uchar* bytes = from + TexelAt(at, row_pitch, slice_pitch);
  Texel texel = {(uint4)0};
  if (IsAligned(at, row_pitch, slice_pitch)) {
    for (uint i = 0; i < CHANNELS; ++i) texel.channels[i] = ((global const Channel*)bytes)[i];
  } else {
#pragma unroll
    for (uint i = 0; i < TEXEL_BYTES; ++i) texel.channels[i / 4] |= (uint)bytes[i] << i % 4 * 8;
  }
  write_imageui(to, HERE, texel.colour);
}

kernel void copy_image_to_buffer(read_only IMAGE from, global uchar* to, Offset at, Offset row_pitch,
                                 Offset slice_pitch) {
  global uchar* bytes = to + TexelAt(at, row_pitch, slice_pitch);
  const Texel texel = {read_imageui(from, HERE)};
  if (IsAligned(at, row_pitch, slice_pitch)) {
    for (uint i = 0; i < CHANNELS; ++i) ((global Channel*)bytes)[i] = texel.channels[i];
  } else {
#pragma unroll
    for (uint i = 0; i < TEXEL_BYTES; ++i) bytes[i] = texel.channels[i / 4] >> i % 4 * 8;
  }
}

kernel void copy_image(read_only IMAGE from, write_only IMAGE to) { write_imageui(to, HERE, read_imageui(from, HERE)); }

kernel void fill_image(write_only IMAGE to, uint4 colour) { write_imageui(to, HERE, colour); }

#endif
