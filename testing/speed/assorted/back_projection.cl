//! n = pick(20, 250, 2000); views = 45
//! grid = (n, n); tol = 2e-3; args = [rand(f32, views*2*n), rand(f32, 2*views, -0.7, 0.7), out(f32, n*n), i32(n), i32(views)]
kernel void KERNEL(global const float* sinogram, constant float2* directions, global float* out, int n, int views) {
  float2 place = (float2)(get_global_id(0), get_global_id(1)) - n / 2.0f;
  float sum = 0;
  for (int view = 0; view < views; view++) {
    float t = dot(place, directions[view]) + n, whole = floor(t);
    global const float* pair = sinogram + view * 2 * n + (int)whole;
    sum += mix(pair[0], pair[1], t - whole);
  }
  out[get_global_id(1) * n + get_global_id(0)] = sum;
}
