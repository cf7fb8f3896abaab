// Generic pointers, constant memory, and the atomics of OpenCL 2.
#include "check.h"

constant float taps[8] = {1, 2, 3, 4, 5, 6, 7, 8};
constant char *constant names[2] = {"left", "right"};
global int launches = 5;

__attribute__((noinline)) int space_of(int *pointer) {
  return (to_global(pointer) != 0) + 2 * (to_local(pointer) != 0) + 4 * (to_private(pointer) != 0);
}

__attribute__((noinline)) float4 load(const float *values) { return vload4(1, values); }

TEST(spaces, 8, 1) {
  local int shared[1];
  local float tile[8];
  int own = zero;
  CHECK(space_of(memory) == 1 && space_of(shared) == 2 && space_of(&own) == 4);
  CHECK(get_fence((int *)shared) == CLK_LOCAL_MEM_FENCE && launches == 5);
  tile[get_local_id(0)] = taps[7 - get_local_id(0)];
  work_group_barrier(CLK_LOCAL_MEM_FENCE, memory_scope_device);
  CHECK(dot(load(tile), vload4(zero, taps)) == 20);
#ifndef __SPIR32__
  CHECK(names[1 + zero][2] == 'g');
#endif
  float whole, *somewhere = zero ? (float *)tile : &whole;
  CHECK(fract(2.25f + zero, somewhere) == 0.25f && whole == 2);
  int (^scaled)(int) = ^(int x) {
    return x * (own + 3);
  };
  CHECK(scaled(5) == 15);
}

TEST(atomics, 40, 1) {
  local atomic_int sum;
  local atomic_ulong most;
  local atomic_flag flag;
  local int guarded;
  global atomic_float *total = (global atomic_float *)memory + get_group_id(0);
  const int me = get_local_id(0);
  if (me == 0) {
    atomic_init(&sum, 0), atomic_store(&most, 0), atomic_flag_clear(&flag);
    guarded = 0;
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add(&sum, me);
  atomic_fetch_max_explicit(&most, (ulong)me << 58, memory_order_relaxed, memory_scope_work_group);
  float seen = atomic_load_explicit(total, memory_order_acquire);
  while (!atomic_compare_exchange_weak_explicit(total, &seen, seen + 0.5f, memory_order_acq_rel,
                                                memory_order_acquire)) {
  }
  for (bool is_done = false; !is_done;) {
    if (!atomic_flag_test_and_set_explicit(&flag, memory_order_acquire)) {
      guarded += 2, is_done = true;
      atomic_flag_clear_explicit(&flag, memory_order_release);
    }
  }
  work_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  CHECK(atomic_load(&sum) == 780 && atomic_load(&most) == 39ul << 58);
  CHECK(atomic_load(total) == 20 && guarded == 80);
}
