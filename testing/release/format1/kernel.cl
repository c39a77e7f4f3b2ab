// The source of the binaries in this directory. scale() comes from library.cl.
typedef struct {
  char tag;
  long big;
  int parts[3];
} Settings;

constant int kPrimes[] = {2, 3, 5, 7};
constant int* constant kRows[] = {kPrimes, kPrimes + 2};

int scale(int x);

kernel void k(global int* out, Settings settings, constant int* table, local int* shared, read_only image2d_t in,
              sampler_t sampler, write_only image2d_t copy, short step) {
  local int squares[8];
  const int i = get_global_id(0), lane = get_local_id(0);
  const int4 texel = read_imagei(in, sampler, (int2)(i - 1, 0));
  write_imagei(copy, (int2)(i, 0), texel * 2);
  squares[lane] = i * i;
  shared[lane] = texel.x;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = scale(squares[7 - lane]) + shared[lane ^ 1] + kRows[i % 2][table[i % 2]] + settings.parts[i % 3] +
           (int)(settings.big >> 32) + step * get_group_id(0) + 12345;
  if (i == 3) printf("%s %c %v2d\n", "tag", settings.tag, texel.xw);
}
