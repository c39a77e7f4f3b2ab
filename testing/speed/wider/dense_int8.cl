//! rows = pick(8, 48, 1024); cols = pick(20, 500, 4000); depth = pick(32, 512, 4096)
//! grid = (cols, rows); args = [rand(i8, rows*depth, -128, 127), rand(i8, cols*depth, -128, 127), out(i32, rows*cols), i32(depth)]
// A quantised fully connected layer.
kernel void KERNEL(global const char4* in, global const char4* weights, global int* out, int depth) {
  int col = get_global_id(0), row = get_global_id(1), quads = depth / 4, sum = 0;
  for (int k = 0; k < quads; k++) {
    int4 products = convert_int4(in[row * quads + k]) * convert_int4(weights[col * quads + k]);
    sum += products.x + products.y + products.z + products.w;
  }
  out[row * get_global_size(0) + col] = sum;
}
