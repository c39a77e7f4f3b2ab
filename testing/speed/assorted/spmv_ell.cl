//! n = pick(100, 50000, 2000000)
//! grid = (n,); args = [rand(i32, 12*n, -n // 4, n), rand(f32, 12*n), rand(f32, n), out(f32, n), i32(n), i32(12)]
kernel void KERNEL(global const int* columns, global const float* values, global const float* x, global float* y, int n,
                   int per_row) {
  int row = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < per_row; k++) {
    int column = columns[k * n + row];
    if (column >= 0) sum += values[k * n + row] * x[column];
  }
  y[row] = sum;
}
