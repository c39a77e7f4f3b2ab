{
  global: open; open64; __open_2; __open64_2; openat; openat64; opendir; ioctl; drmGetDevice2; drmGetDevices2;
  local: *;
};
