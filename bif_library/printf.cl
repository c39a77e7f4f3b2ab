// The device's half of printf. isa_backend/abi/printf_buffer.h describes the buffer.
#include "bif_library/library.h"
#include "bif_library/primitives.h"

// Claims a record and fills in its header. Returns the record, or null if the buffer is full.
BUILTIN global uint* __printf_begin(uint bytes, uint format) {
  global uint* header = (global uint*)__heddle_printf_buffer();
  const uint capacity = header[0];
  global uint* used = header + 1;
  // Calls after the overflow must not keep adding, or the count would wrap.
  if (__atomic_load_n(used, __ATOMIC_RELAXED) >= capacity) return 0;
  const uint start = __atomic_fetch_add(used, bytes, __ATOMIC_RELAXED);
  if (start >= capacity) return 0;
  global uint* record = header + 2 + start / 4;
  if (bytes > capacity - start) {
    record[0] = 0;
    return 0;
  }
  record[0] = bytes;
  record[1] = format;
  return record;
}
