//! n = pick(100, 100000, 8000000)
//! grid = (n,); tol = 1e-9; args = [rand(f64, 7*n), out(f64, 7*n), f64(0.01)]
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef struct {
  double x, y, z, vx, vy, vz, charge;
} Particle;

kernel void KERNEL(global const Particle* in, global Particle* out, double dt) {
  Particle p = in[get_global_id(0)];
  double pull = p.charge * dt * rsqrt(p.x * p.x + p.y * p.y + p.z * p.z + 1);
  p.vx -= pull * p.x, p.vy -= pull * p.y, p.vz -= pull * p.z;
  p.x += dt * p.vx, p.y += dt * p.vy, p.z += dt * p.vz;
  out[get_global_id(0)] = p;
}
