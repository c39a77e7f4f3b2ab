//! blocks = pick(64, 32768, 4194304)
//! grid = (blocks * 16,); args = [rand(u8, blocks*20, 0, 60), out(f32, blocks*32)]
typedef struct {
  ushort scale, least;
  uchar nibbles[16];
} Block;

kernel void KERNEL(global const Block* blocks, global float* out) {
  int i = get_global_id(0);
  global const Block* block = blocks + i / 16;
  float scale = vload_half(0, (global const half*)&block->scale), least = vload_half(0, (global const half*)&block->least);
  uchar pair = block->nibbles[i % 16];
  out[i / 16 * 32 + i % 16] = (pair & 15) * scale + least;
  out[i / 16 * 32 + i % 16 + 16] = (pair >> 4) * scale + least;
}
