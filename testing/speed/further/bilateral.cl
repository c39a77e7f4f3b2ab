//! w = pick(21, 501, 3841); h = pick(11, 283, 2161)
//! grid = (w, h); tol = 1e-2; outliers = 0.01; args = [rand(u8, w*h*4, 0, 256), out(u8, w*h*4), i32(w), i32(h), i32(2)]
// A blur that keeps edges.
kernel void KERNEL(global const uchar4* in, global uchar4* out, int w, int h, int radius) {
  int x = get_global_id(0), y = get_global_id(1);
  float4 centre = convert_float4(in[y * w + x]), sum = 0;
  float total = 0;
  for (int j = -radius; j <= radius; j++)
    for (int i = -radius; i <= radius; i++) {
      float4 p = convert_float4(in[clamp(y + j, 0, h - 1) * w + clamp(x + i, 0, w - 1)]);
      float d = distance(p.xyz, centre.xyz), weight = exp(-(i * i + j * j) / 8.0f - d * d / 20000.0f);
      sum += p * weight;
      total += weight;
    }
  out[y * w + x] = convert_uchar4_sat_rte(sum / total);
}
