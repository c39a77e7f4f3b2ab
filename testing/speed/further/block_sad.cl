//! w = pick(32, 352, 1920); h = pick(16, 144, 1088)
//! grid = (w // 8 * 9, h // 8 * 9); group = (9, 9); args = [rand(u8, w*h, 0, 256), rand(u8, (w+8)*(h+8), 0, 256), out(u32, w*h*81 // 64), i32(w)]
// Sums of absolute differences for motion search.
kernel void KERNEL(global const uchar* frame, global const uchar* reference, global uint* sums, int w) {
  int bx = get_group_id(0) * 8, by = get_group_id(1) * 8, dx = get_local_id(0), dy = get_local_id(1);
  uint sum = 0;
  for (int y = 0; y < 8; y++)
    for (int x = 0; x < 8; x++) sum += abs_diff(frame[(by + y) * w + bx + x], reference[(by + y + dy) * (w + 8) + bx + x + dx]);
  sums[(get_group_id(1) * get_num_groups(0) + get_group_id(0)) * 81 + dy * 9 + dx] = sum;
}
