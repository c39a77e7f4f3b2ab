//! n = pick(3000, 1500007, 100000000); groups = pick(2, 16, 1024)
//! grid = (groups * 64,); group = (64,); tol = 1e-3; args = [rand(f32, n), rand(f32, n), out(f32, groups), local(256), i32(n)]
// Written for a GPU: the grid strides over the data, and then each group reduces.
kernel void KERNEL(global const float* a, global const float* b, global float* out, local float* partial, int n) {
  float sum = 0;
  for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) sum += a[i] * b[i];
  int t = get_local_id(0);
  partial[t] = sum;
  for (int s = get_local_size(0) / 2; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < s) partial[t] += partial[t + s];
  }
  if (t == 0) out[get_group_id(0)] = partial[0];
}
