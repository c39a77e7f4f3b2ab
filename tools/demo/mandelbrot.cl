// Unfused arithmetic gives the same counts on every device, and on the host that checks them.
#pragma OPENCL FP_CONTRACT OFF

// Counts, for each pixel, the steps that its orbit takes to escape.
kernel void mandelbrot(global int* steps, float left, float top, float pixel_size, int limit) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  const float2 c = (float2)(left + x * pixel_size, top + y * pixel_size);
  float2 z = 0;
  int n = 0;
  for (; n < limit && z.x * z.x + z.y * z.y <= 4; ++n) z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  steps[y * get_global_size(0) + x] = n;
}
