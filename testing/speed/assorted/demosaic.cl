//! w = pick(34, 1282, 8002); h = pick(10, 722, 4002)
//! grid = (w - 2, h - 2); args = [rand(np.uint16, w*h, 0, 4096), out(np.uint16, 3*w*h), i32(w)]
kernel void KERNEL(global const ushort* raw, global ushort* rgb, int w) {
  int x = get_global_id(0) + 1, y = get_global_id(1) + 1, at = y * w + x;
  int across = (raw[at - 1] + raw[at + 1]) / 2, down = (raw[at - w] + raw[at + w]) / 2;
  int corners = (raw[at - w - 1] + raw[at - w + 1] + raw[at + w - 1] + raw[at + w + 1]) / 4;
  ushort3 colour;
  if (x % 2 == y % 2) colour = (ushort3)(raw[at], (across + down) / 2, corners);
  else colour = (ushort3)(across, raw[at], down);
  vstore3(y % 2 ? colour.zyx : colour, at, rgb);
}
