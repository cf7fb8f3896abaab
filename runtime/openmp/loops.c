// Work-sharing loops. clang has normalised each, so its counter goes up in steps of 1.
#include "barrier.h"

enum schedule {
  STATIC_CHUNKED = 33,
  STATIC = 34,
  DYNAMIC = 35,
  GUIDED = 36,
  RUNTIME = 37,
  AUTO = 38,
  STATIC_SIMD = 45,
  GUIDED_SIMD = 46,
  RUNTIME_SIMD = 47,
  DISTRIBUTE_CHUNKED = 91,
  // `ordered` adds this to the first six.
  ORDERED = 32,
  // `monotonic` and `nonmonotonic`. Every schedule here is monotonic.
  MODIFIERS = 3 << 29,
};

static bool is_chunked(int schedule) {
  schedule &= ~MODIFIERS;
  return schedule == STATIC_CHUNKED || schedule == STATIC_SIMD || schedule == DISTRIBUTE_CHUNKED;
}

// Gives worker `id` of `workers` its first chunk, and the distance to its next. A worker without
// one gets an empty range. Chunks and strides stop at the end, so that large ones cannot overflow.
#define SHARE_OUT(suffix, T, U, S)                                                                 \
  static void share_out##suffix(U id, U workers, int schedule, int *is_last, T *lower, T *upper,   \
                                S *stride, S asked) {                                              \
    const U first = *lower, final = (U) * upper - first, count = final + 1;                        \
    if (!is_chunked(schedule)) {                                                                   \
      const U small = count / workers, larger = count % workers;                                   \
      const U start = id * small + MIN(id, larger), size = small + (id < larger);                  \
      *is_last = size != 0 && start + size == count;                                               \
      *lower = first + start, *upper = first + start + size - 1;                                   \
      *stride = count - start;                                                                     \
      return;                                                                                      \
    }                                                                                              \
    const U chunk = asked > 0 ? asked : 1;                                                         \
    *is_last = final / chunk % workers == id;                                                      \
    if (chunk == 1 && schedule != DISTRIBUTE_CHUNKED) {                                            \
      *lower = *upper = first + id, *stride = workers;                                             \
      return;                                                                                      \
    }                                                                                              \
    U start, round;                                                                                \
    start = __builtin_mul_overflow(id, chunk, &start) ? count : MIN(start, count);                 \
    const U rest = count - start;                                                                  \
    *lower = first + start, *upper = first + start + MIN(chunk, rest) - 1;                         \
    *stride = __builtin_mul_overflow(workers, chunk, &round) ? rest : MIN(round, rest);            \
  }

// The next chunk of a dynamic loop, or the next iteration of a guided one.
SHARED uint64_t __llptx_omp_loop_progress;
// The iteration whose `ordered` region may run.
SHARED uint64_t __llptx_omp_loop_turn;

static enum schedule chosen_at_run_time(int64_t *chunk) {
  enum { OMP_DYNAMIC = 2, OMP_GUIDED = 3, OMP_KIND = 0xff };
  const struct controls controls = self->region.controls;
  *chunk = controls.chunk;
  switch (controls.schedule & OMP_KIND) {
  case OMP_DYNAMIC:
    return DYNAMIC;
  case OMP_GUIDED:
    return GUIDED;
  default:
    return *chunk > 0 ? STATIC_CHUNKED : STATIC;
  }
}

static void start_loop(int schedule, uint64_t first, uint64_t count, int64_t chunk) {
  schedule &= ~MODIFIERS;
  const bool is_ordered = schedule >= STATIC_CHUNKED + ORDERED;
  schedule -= is_ordered ? ORDERED : 0;
  if (schedule == RUNTIME || schedule == RUNTIME_SIMD)
    schedule = chosen_at_run_time(&chunk);
  if (thread_count() == 1)
    schedule = STATIC;
  if (schedule == STATIC)
    chunk = (count - 1) / thread_count() + 1;
  self->region.loop = (struct loop){
      .first = first,
      .count = count,
      .chunk = chunk > 0 ? chunk : 1,
      .next_chunk = thread_number(),
      .schedule = schedule == GUIDED_SIMD ? GUIDED : schedule,
  };
  if (thread_count() == 1)
    return;
  // After `nowait`, other threads may still be in the loop before.
  team_barrier();
  if (thread_in_block() == 0)
    __llptx_omp_loop_progress = __llptx_omp_loop_turn = 0;
  team_barrier();
}

// Sets `loop->iteration` to the start of this thread's next chunk, and returns its size, or 0.
static uint64_t claim(struct loop *loop) {
  IN_SHARED uint64_t *progress = &__llptx_omp_loop_progress;
  uint64_t start, size = loop->chunk;
  if (loop->schedule == GUIDED) {
    start = __atomic_load_n(progress, __ATOMIC_RELAXED);
    do {
      if (start >= loop->count)
        return 0;
      const uint64_t rest = loop->count - start;
      size = MIN(rest, MAX(loop->chunk, rest / (2 * thread_count())));
    } while (!__atomic_compare_exchange_n(progress, &start, start + size, false, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
  } else {
    const uint64_t index = loop->schedule == DYNAMIC
                               ? __atomic_fetch_add(progress, 1, __ATOMIC_RELAXED)
                               : loop->next_chunk;
    loop->next_chunk += thread_count();
    if (__builtin_mul_overflow(index, size, &start) || start >= loop->count)
      return 0;
  }
  loop->iteration = start;
  return MIN(size, loop->count - start);
}

void __kmpc_ordered(void *, int) {
  if (thread_count() == 1)
    return;
  while (__atomic_load_n(&__llptx_omp_loop_turn, __ATOMIC_ACQUIRE) != self->region.loop.iteration) {
  }
}

// The turn passes on when the iteration ends, which need not have an `ordered` region.
void __kmpc_end_ordered(void *, int) {}

static void end_ordered_iteration(void) {
  __kmpc_ordered(nullptr, 0);
  if (thread_count() > 1)
    __atomic_store_n(&__llptx_omp_loop_turn, ++self->region.loop.iteration, __ATOMIC_RELEASE);
}

// T is the counter's type, U the unsigned one of that size, and S the signed one.
#define LOOPS(suffix, T, U, S)                                                                     \
  SHARE_OUT(suffix, T, U, S)                                                                       \
  void __kmpc_for_static_init##suffix(void *, int, int schedule, int *is_last, T *lower, T *upper, \
                                      S *stride, S, S chunk) {                                     \
    share_out##suffix(thread_number(), thread_count(), schedule, is_last, lower, upper, stride,    \
                      chunk);                                                                      \
  }                                                                                                \
  void __kmpc_distribute_static_init##suffix(void *, int, int schedule, int *is_last, T *lower,    \
                                             T *upper, S *stride, S, S chunk) {                    \
    share_out##suffix(team_number(), team_count(), schedule, is_last, lower, upper, stride,        \
                      chunk);                                                                      \
  }                                                                                                \
  void __kmpc_dispatch_init##suffix(void *, int, int schedule, T lower, T upper, S, S chunk) {     \
    start_loop(schedule, lower, upper < lower ? 0 : (uint64_t)((U)upper - (U)lower) + 1, chunk);   \
  }                                                                                                \
  int __kmpc_dispatch_next##suffix(void *, int, int *is_last, T *lower, T *upper, S *stride) {     \
    struct loop *loop = &self->region.loop;                                                        \
    const uint64_t size = claim(loop);                                                             \
    if (size == 0)                                                                                 \
      return false;                                                                                \
    *is_last = loop->iteration + size == loop->count;                                              \
    *lower = loop->first + loop->iteration, *upper = loop->first + loop->iteration + size - 1;     \
    *stride = 1;                                                                                   \
    return true;                                                                                   \
  }                                                                                                \
  void __kmpc_dispatch_fini##suffix(void *, int) { end_ordered_iteration(); }

LOOPS(_4, int32_t, uint32_t, int32_t)
LOOPS(_4u, uint32_t, uint32_t, int32_t)
LOOPS(_8, int64_t, uint64_t, int64_t)
LOOPS(_8u, uint64_t, uint64_t, int64_t)

void __kmpc_for_static_fini(void *, int) {}
void __kmpc_distribute_static_fini(void *, int) {}
void __kmpc_dispatch_deinit(void *, int) {}
