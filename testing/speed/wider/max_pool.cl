//! planes = pick(3, 96, 4096); s = 110
//! grid = (planes * (s // 2) ** 2,); args = [rand(f32, planes*s*s), out(f32, planes * (s // 2) ** 2), i32(s)]
// 2 by 2 pooling, indexed by division and remainder.
kernel void KERNEL(global const float* in, global float* out, int side) {
  size_t i = get_global_id(0);
  int half_side = side / 2, x = i % half_side, row = i / half_side;
  global const float* p = in + 2 * row * side + 2 * x;
  out[i] = fmax(fmax(p[0], p[1]), fmax(p[side], p[side + 1]));
}
