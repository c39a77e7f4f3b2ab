//! n = pick(100, 20000, 1000000)
//! grid = (n,); args = [rand(f32, 4096), rand(f32, n), out(i32, n)]
// A depth-first search with a private stack.
kernel void KERNEL(global const float* splits, global const float* queries, global int* found) {
  float query = queries[get_global_id(0)];
  int stack[24], top = 0, leaves = 0;
  stack[top++] = 1;
  while (top > 0) {
    int node = stack[--top];
    if (node >= 2048) {
      leaves += node;
      continue;
    }
    float gap = query - splits[node];
    if (gap < 0.1f) stack[top++] = 2 * node;
    if (gap > -0.1f) stack[top++] = 2 * node + 1;
  }
  found[get_global_id(0)] = leaves;
}
