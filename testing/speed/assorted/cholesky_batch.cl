//! n = pick(20, 10000, 1000000)
//! grid = (n,); tol = 1e-3; args = [rand(f32, 36*n), out(f32, 36*n)]
// A six by six matrix for each work-item.
kernel void KERNEL(global const float* in, global float* out) {
  float m[6][6];
  int first = get_global_id(0) * 36;
  for (int i = 0; i < 36; i++) m[i / 6][i % 6] = in[first + i] + (i % 7 == 0 ? 8 : 0);
  for (int j = 0; j < 6; j++)
    for (int i = j; i < 6; i++) {
      float sum = m[i][j];
      for (int k = 0; k < j; k++) sum -= m[i][k] * m[j][k];
      m[i][j] = i == j ? sqrt(sum) : sum / m[j][j];
    }
  for (int i = 0; i < 36; i++) out[first + i] = i % 6 > i / 6 ? 0 : m[i / 6][i % 6];
}
