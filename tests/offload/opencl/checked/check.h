// Each kernel runs in two work-groups of its required size, and notes a line whose check fails.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_subgroups : enable

// `zero` keeps the optimiser from working out the values. `memory` has 1024 zero bytes.
#define TEST(name, x, y)                                                                           \
  __attribute__((reqd_work_group_size(x, y, 1))) kernel void name(global int *failed, int zero,    \
                                                                  global int *memory)

#define CHECK(...)                                                                                 \
  if (!(__VA_ARGS__))                                                                              \
  *failed = __LINE__
