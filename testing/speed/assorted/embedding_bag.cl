//! bags = pick(8, 2000, 100000); width = 100
//! grid = (bags,); args = [rand(f32, 5000*width), rand(i32, bags*12, 0, 5000), out(f32, bags*width), i32(width)]
// Each work-item sums whole rows of a table.
kernel void KERNEL(global const float* table, global const int* rows, global float* out, int width) {
  int bag = get_global_id(0);
  for (int j = 0; j < width; j++) out[bag * width + j] = 0;
  for (int k = 0; k < 12; k++) {
    int row = rows[bag * 12 + k];
    for (int j = 0; j < width; j++) out[bag * width + j] += table[row * width + j];
  }
}
