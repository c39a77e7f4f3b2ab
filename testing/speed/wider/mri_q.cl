//! n = pick(256, 16384, 1 << 20); k = 256; tol = 2e-3
//! grid = (n,); group = (256,); args = [rand(f32, 3 * n, -1, 1), rand(f32, 4 * k, -2, 2), out(f32, 2 * n), i32(k)]
// Sums of sines and cosines over a table of structs.
typedef struct { float x, y, z, weight; } sample;
kernel void KERNEL(global const float* voxel, constant sample* samples, global float2* q, int count) {
  int i = get_global_id(0);
  float3 p = vload3(i, voxel);
  float2 sum = 0;
  for (int s = 0; s < count; s++) {
    float angle = 6.2831853f * (samples[s].x * p.x + samples[s].y * p.y + samples[s].z * p.z);
    sum += samples[s].weight * (float2)(cos(angle), sin(angle));
  }
  q[i] = sum;
}
