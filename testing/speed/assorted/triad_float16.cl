//! n = pick(64, 16384, 4194304)
//! grid = (n,); args = [rand(f32, 16*n), rand(f32, 16*n), out(f32, 16*n), f32(1.5)]
kernel void KERNEL(global const float16* a, global const float16* b, global float16* c, float scale) {
  size_t i = get_global_id(0);
  c[i] = mad(b[i], scale, fmax(a[i], 0.25f));
}
