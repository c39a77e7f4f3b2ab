constant int kPrimes[] = {2, 3, 5, 7, 11, 13, 17, 19};
constant int kSquares[] = {0, 1, 4, 9, 16, 25, 36, 49};
constant int* constant kTables[] = {kPrimes + 1, kSquares + 2};

kernel void sine(global int* values) {
  values[get_global_id(0)] = round(1000 * sin((float)values[get_global_id(0)]));
}

kernel void plain(global int* values) { values[get_global_id(0)] += 1; }

kernel void look_up(global int* values) {
  const int value = values[get_global_id(0)];
  values[get_global_id(0)] = kTables[value % 2][value / 2] * 100 + kPrimes[value];
}
