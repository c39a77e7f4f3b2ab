// Block reads and writes of images, in pieces of 1, 2 or 4 bytes.
#include "bif_library/image.h"
#include "bif_library/primitives.h"

// Two for each row of the tallest block of ulongs, or one for each of uchars.
#define MAX_PIECES 16

HELPER int RowBytes(constant ImageDescriptor* image, uint format) { return image->size[0] * TexelBytes(format); }

HELPER bool IsOneAccess(IMAGE_PARAMETERS, int x, int bytes) {
  return x >= 0 && x <= RowBytes(image, format) - bytes && (x | image->row_pitch) % bytes == 0;
}

HELPER uint Load(const void* p, int bytes) {
  return bytes == 1 ? *(const uchar*)p : bytes == 2 ? *(const ushort*)p : *(const uint*)p;
}

HELPER void Store(void* p, int bytes, uint value) {
  if (bytes == 1) *(uchar*)p = value;
  if (bytes == 2) *(ushort*)p = value;
  if (bytes == 4) *(uint*)p = value;
}

BUILTIN uint __texel_load_piece(IMAGE_PARAMETERS, int2 at, int bytes) {
  global const uchar* row = texels + clamp(at.y, 0, image->size[1] - 1) * image->row_pitch;
  if (!RARELY(!IsOneAccess(IMAGE, at.x, bytes))) return Load(row + at.x, bytes);
  const int texel_bytes = TexelBytes(format), last_texel = RowBytes(image, format) - texel_bytes;
  uint piece = 0;
  for (int i = 0; i < bytes; ++i) {
    const int within_texel = (at.x + i) & (texel_bytes - 1);
    piece |= row[clamp(at.x + i - within_texel, 0, last_texel) + within_texel] << 8 * i;
  }
  return piece;
}

BUILTIN void __texel_store_piece(IMAGE_PARAMETERS, int2 at, int bytes, uint piece) {
  if ((uint)at.y >= (uint)image->size[1]) return;
  global uchar* row = texels + at.y * image->row_pitch;
  if (!RARELY(!IsOneAccess(IMAGE, at.x, bytes))) return Store(row + at.x, bytes, piece);
  for (int i = 0; i < bytes; ++i) {
    if ((uint)(at.x + i) < (uint)RowBytes(image, format)) row[at.x + i] = piece >> 8 * i;
  }
}

// Where the byte at `offset` among this lane's elements lies, from the block's corner.
HELPER int2 PlaceOf(int offset, int element_bytes) {
  return (int2)(LANE * element_bytes + offset % element_bytes, offset / element_bytes);
}

#define FOR_EACH_PIECE(offset, bytes)                      \
  const int bytes = element_bytes < 4 ? element_bytes : 4; \
  UNROLLED for (int i = 0, offset = 0; i < MAX_PIECES; ++i, offset += bytes) if (offset < rows * element_bytes)

BUILTIN void __texel_load_block(IMAGE_PARAMETERS, int2 at, int element_bytes, int rows, private void* elements) {
  FOR_EACH_PIECE(offset, bytes) {
    Store((uchar*)elements + offset, bytes, __texel_load_piece(IMAGE, at + PlaceOf(offset, element_bytes), bytes));
  }
}

BUILTIN void __texel_store_block(IMAGE_PARAMETERS, int2 at, int element_bytes, int rows, private void* elements) {
  FOR_EACH_PIECE(offset, bytes) {
    __texel_store_piece(IMAGE, at + PlaceOf(offset, element_bytes), bytes, Load((uchar*)elements + offset, bytes));
  }
}
