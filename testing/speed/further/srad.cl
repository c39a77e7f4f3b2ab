//! rows = pick(18, 902, 6002); cols = pick(22, 858, 5998)
//! grid = (-(-rows * cols // 64) * 64,); group = (64,); tol = 1e-3; args = [rand(f32, rows*cols, 1, 2), out(f32, rows*cols), out(f32, rows*cols), i32(rows), i32(cols), f32(0.05)]
// A diffusion coefficient, indexed by division and remainder.
kernel void KERNEL(global const float* image, global float* coefficient, global float* north, int rows, int cols, float q0) {
  int i = get_global_id(0);
  if (i >= rows * cols) return;
  int row = i % rows, col = i / rows;
  float here = image[i];
  float n = image[(row == 0 ? 0 : row - 1) + rows * col] - here, s = image[(row == rows - 1 ? row : row + 1) + rows * col] - here;
  float w = image[row + rows * (col == 0 ? 0 : col - 1)] - here, e = image[row + rows * (col == cols - 1 ? col : col + 1)] - here;
  float g2 = (n * n + s * s + w * w + e * e) / (here * here), l = (n + s + w + e) / here;
  float q = (0.5f * g2 - l * l / 16) / ((1 + 0.25f * l) * (1 + 0.25f * l));
  coefficient[i] = clamp(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0.0f, 1.0f);
  north[i] = n;
}
