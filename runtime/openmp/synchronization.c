// Barriers, constructs for one thread, critical regions and locks.
#include "barrier.h"

void __kmpc_barrier(void *, int) { team_barrier(); }
void __kmpc_barrier_simple_spmd(void *, int) { block_barrier(); }
void __kmpc_flush(void *) { __nvvm_membar_gl(); }

// Cancellation is off, as it is by default on a host.
int __kmpc_cancel(void *, int, int) { return false; }
int __kmpc_cancellationpoint(void *, int, int) { return false; }
int __kmpc_cancel_barrier(void *, int) { return team_barrier(), false; }

int __kmpc_masked(void *, int, int filter) { return thread_number() == (uint32_t)filter; }
int __kmpc_master(void *, int) { return thread_number() == 0; }
int __kmpc_single(void *, int) { return thread_number() == 0; }
void __kmpc_end_masked(void *, int) {}
void __kmpc_end_master(void *, int) {}
void __kmpc_end_single(void *, int) {}

uint64_t __kmpc_warp_active_thread_mask(void) { return __nvvm_activemask(); }
void __kmpc_syncwarp(uint64_t lanes) { __nvvm_bar_warp_sync(lanes); }

// A lock is 0 when it is free.
void omp_init_lock(uint32_t *lock) { __atomic_store_n(lock, 0, __ATOMIC_RELAXED); }
void omp_init_lock_with_hint(uint32_t *lock, int) { omp_init_lock(lock); }
void omp_destroy_lock(uint32_t *) {}
int omp_test_lock(uint32_t *lock) { return __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) == 0; }
void omp_unset_lock(uint32_t *lock) { __atomic_store_n(lock, 0, __ATOMIC_RELEASE); }

void omp_set_lock(uint32_t *lock) {
  while (!omp_test_lock(lock)) {
  }
}

void __kmpc_critical(void *, int, uint32_t *name) { omp_set_lock(name); }
void __kmpc_critical_with_hint(void *, int, uint32_t *name, int) { omp_set_lock(name); }
void __kmpc_end_critical(void *, int, uint32_t *name) { omp_unset_lock(name); }

// A nestable lock has its owner in the high bits, and the depth in the rest.
enum { DEPTH_BITS = 22, DEPTH = (1 << DEPTH_BITS) - 1 };

void omp_init_nest_lock(uint64_t *lock) { __atomic_store_n(lock, 0, __ATOMIC_RELAXED); }
void omp_init_nest_lock_with_hint(uint64_t *lock, int) { omp_init_nest_lock(lock); }
void omp_destroy_nest_lock(uint64_t *) {}

int omp_test_nest_lock(uint64_t *lock) {
  const uint64_t owner = ((uint64_t)team_number() << 10 | thread_in_block()) << DEPTH_BITS;
  uint64_t held = 0;
  if (__atomic_compare_exchange_n(lock, &held, owner + 1, false, __ATOMIC_ACQUIRE,
                                  __ATOMIC_RELAXED))
    return 1;
  if ((held & ~(uint64_t)DEPTH) != owner)
    return 0;
  __atomic_store_n(lock, held + 1, __ATOMIC_RELAXED);
  return (held + 1) & DEPTH;
}

void omp_set_nest_lock(uint64_t *lock) {
  while (!omp_test_nest_lock(lock)) {
  }
}

void omp_unset_nest_lock(uint64_t *lock) {
  const uint64_t held = __atomic_load_n(lock, __ATOMIC_RELAXED);
  __atomic_store_n(lock, (held & DEPTH) == 1 ? 0 : held - 1, __ATOMIC_RELEASE);
}
