// Written to the contract of cpu_entry.h, for testing the device without the compiler. Its one argument, after the
// 96-byte header, is an array to whose element for each unit it adds an entry of a table.

constant int kTable[] = {10, 20, 30};

void* memset(void* to, int value, size_t bytes);

void heddle_run_units(const char* arguments, char* local_memory, char* private_memory, size_t first, size_t end) {
  memset(private_memory, 0, end - first);
  int* counts = *(int* const*)(arguments + 96);
  for (size_t unit = first; unit < end; ++unit) counts[unit] += kTable[unit % 3] + private_memory[unit - first];
}
