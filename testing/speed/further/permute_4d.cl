//! n = 2; c = pick(6, 66, 258); h = pick(5, 75, 300); w = pick(7, 77, 302)
//! grid = (n * c * h * w,); args = [rand(f32, n*c*h*w), out(f32, n*c*h*w), data(np.array([n, h, w, c], u32)), data(np.array([c*h*w, w, 1, h*w], u32)), i32(4)]
// A tensor's axes reordered, with its shape in memory.
kernel void KERNEL(global const float* in, global float* out, constant uint* shape, constant uint* strides, int rank) {
  size_t rest = get_global_id(0), from = 0;
  for (int axis = rank - 1; axis >= 0; axis--) {
    from += rest % shape[axis] * strides[axis];
    rest /= shape[axis];
  }
  out[get_global_id(0)] = in[from];
}
