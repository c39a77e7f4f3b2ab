/*!
[config]
name: Small helpers with branches and many calls
kernel_name: helpers

[test]
name: each case of each helper
dimensions: 1
global_size: 6 0 0
arg_out: 0 buffer uint[6] 4050635648 1966505563 618149387 1890503290 3749431842 2862364275
arg_in: 1 buffer int[6] 0 1 2 3 40 -1
!*/

uint align(uint a, uint b, int shift) {
  switch (shift & 7) {
    case 0: return b;
    case 1: return a >> 24 | b << 8;
    case 2: case 5: return a >> 16 | b << 16;
    case 3: if (a > b) return a >> 8 | b << 24;
  }
  return a ^ b;
}

// The side that is not taken overflows.
uint grow(int x) {
  int grown = x;
  if (x >= 0 && x < 1000) grown = x * 2000000 > 70000000 ? x + 1 : x * 3;
  return grown;
}

#define STEP b = align(a, b, shift++) + grow(a); a += grow(b & 63);
#define FOUR STEP STEP STEP STEP

kernel void helpers(global uint* out, global const int* in) {
  int shift = in[get_global_id(0)];
  uint a = 0x12345678, b = shift;
  FOUR FOUR FOUR FOUR FOUR
  out[get_global_id(0)] = a ^ b;
}
