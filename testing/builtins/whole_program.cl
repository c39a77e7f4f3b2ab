// What SPIR-V expresses otherwise than OpenCL C does: images, samplers, variables, structs and printf.
typedef struct {
  char tag;
  constant char* name;
} Entry;

constant Entry kEntries[] = {{'a', "one"}, {'b', "three"}};
const sampler_t kClamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
global int launches = 10;
global int* global counter = &launches;

typedef struct {
  int index;
  short step;
} Settings;

// `in` has 4x2 texels in each of 3 layers, numbered from zero. `narrow` has signed bytes, and `wide` unsigned ones.
kernel void k(global int* out, Settings settings, read_only image2d_array_t in, sampler_t repeating,
              write_only image1d_t narrow, read_write image1d_t wide, read_only image2d_depth_t depth,
              read_write image2d_array_depth_t depths) {
  out[0] = read_imagei(in, kClamped, (int4)(9, 1, 2, 0)).x;
  out[1] = read_imagei(in, repeating, (float4)(1.3f, 0.1f, 1, 0)).x;
  out[2] = read_imagei(in, (int4)(2, 1, 0, 0)).x;
  out[3] = 100 * get_image_width(in) + 10 * get_image_height(in) + get_image_array_size(in);
  out[4] = get_image_channel_data_type(in) == CLK_SIGNED_INT32 && get_image_channel_order(in) == CLK_R;
  out[5] = *counter += settings.step;
  out[6] = kEntries[settings.index].name[2];
  write_imagei(narrow, 0, (int4)(-1, -1000, 1000, 5));
  write_imageui(wide, 0, (uint4)(200, 1000, UINT_MAX, 5));
  write_imagef(depths, (int4)0, read_imagef(depths, (int4)0) + read_imagef(depth, kClamped, (float2)9));
  printf("%s %d\n", "step", settings.step);
}
