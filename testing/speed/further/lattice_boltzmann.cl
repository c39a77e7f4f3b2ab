//! w = pick(20, 510, 4090); h = pick(10, 250, 2040)
//! grid = (w, h); args = [rand(f32, w*h*9, 0.1, 0.2), data((rng.random(w*h) < 0.03).astype(i32)), out(f32, w*h*9), i32(w), i32(h), f32(1.7)]
// Streams and collides on an array of structures, with edges that wrap.
typedef struct { float speed[9]; } Cell;
constant int kX[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, kY[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1}, kBack[9] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
kernel void KERNEL(global const Cell* in, global const int* solid, global Cell* out, int w, int h, float omega) {
  int x = get_global_id(0), y = get_global_id(1);
  float f[9], density = 0, ux = 0, uy = 0;
  for (int k = 0; k < 9; k++) {
    f[k] = in[(y - kY[k] + h) % h * w + (x - kX[k] + w) % w].speed[k];
    density += f[k], ux += f[k] * kX[k], uy += f[k] * kY[k];
  }
  ux /= density, uy /= density;
  for (int k = 0; k < 9; k++) {
    float u = kX[k] * ux + kY[k] * uy, weight = k == 0 ? 4 / 9.0f : k < 5 ? 1 / 9.0f : 1 / 36.0f;
    float calm = weight * density * (1 + 3 * u + 4.5f * u * u - 1.5f * (ux * ux + uy * uy));
    out[y * w + x].speed[k] = solid[y * w + x] ? f[kBack[k]] : f[k] + omega * (calm - f[k]);
  }
}
