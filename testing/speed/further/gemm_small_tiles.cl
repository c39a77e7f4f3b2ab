//! n = pick(24, 328, 2056)
//! grid = (n, n); group = (8, 8); tol = 1e-3; args = [rand(f32, n*n), rand(f32, n*n), out(f32, n*n), i32(n), local(256), local(256)]
// A matrix product whose tile size is the local size.
kernel void KERNEL(global const float* a, global const float* b, global float* c, int n, local float* ta, local float* tb) {
  int size = get_local_size(0), x = get_local_id(0), y = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < n; t += size) {
    ta[y * size + x] = a[row * n + t + x];
    tb[y * size + x] = b[(t + y) * n + col];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < size; k++) sum += ta[y * size + k] * tb[k * size + x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  c[row * n + col] = sum;
}
