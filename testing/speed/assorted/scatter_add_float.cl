//! n = pick(500, 200000, 4000000)
//! grid = (n,); tol = 0; args = [rand(i32, n, 0, 4096), rand(i32, n, 0, 3), out(f32, 4096)]
// Adds floats atomically, by compare-and-swap. Whole numbers make the order immaterial.
kernel void KERNEL(global const int* bins, global const int* weights, volatile global float* totals) {
  int i = get_global_id(0);
  volatile global float* total = totals + bins[i];
  float seen;
  do {
    seen = *total;
  } while (atomic_cmpxchg((volatile global int*)total, as_int(seen), as_int(seen + weights[i])) != as_int(seen));
}
