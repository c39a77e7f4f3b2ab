/*!
[config]
name: one-lane-narrow-store
clc_version_min: 12

[test]
name: every fourth byte
kernel_name: k
dimensions: 1
global_size: 4 0 0
local_size: 4 0 0
arg_in: 0 buffer uchar[16] repeat 9
arg_out: 0 buffer uchar[16] 4 9 9 9 3 9 9 9 2 9 9 9 1 9 9 9
arg_in: 1 buffer uint[4] 0x101 0x202 0x303 0x404
!*/

// A truncated value that is stored under a mask of one lane must leave its neighbours alone.
kernel void k(global uchar *out, global const uint *in) {
  local uint ring[4];
  uint l = get_local_id(0);
  ring[l] = in[l];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[l * 4] = ring[l ^ 3] % 0x100u + (ring[l] >> 16);
}
