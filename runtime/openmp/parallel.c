// Kernels and parallel regions. src/offload/openmp/regions.rs writes the calls to `__llptx_omp_*`.
#include "barrier.h"

typedef void (*wrapper)(uint16_t level, uint32_t thread);

// How thread 0 of a generic kernel hands a region to the others.
struct order {
  // Null when the kernel is over.
  wrapper work;
  void **arguments;
  uint32_t team_size;
  struct controls controls;
};
SHARED struct order __llptx_omp_order;

// What clang's code takes as leave to run the target region.
enum { RUN_THE_REGION = -1 };

int __llptx_omp_start_spmd(enum mode mode, struct launch *launch) {
  self->mode = mode;
  self->launch = launch;
  return RUN_THE_REGION;
}

int __llptx_omp_start_generic(enum mode mode, struct launch *launch) {
  __llptx_omp_start_spmd(mode, launch);
  if (thread_in_block() == 0)
    return RUN_THE_REGION;
  for (;;) {
    block_barrier();
    const struct order order = __llptx_omp_order;
    if (!order.work)
      return thread_in_block();
    self->region = (struct region){.level = 1, .controls = order.controls};
    self->team_size = order.team_size;
    self->arguments = order.arguments;
    if (thread_in_block() < order.team_size)
      order.work(0, thread_in_block());
    closing_barrier();
  }
}

void __kmpc_target_deinit(void) {
  if (self->mode == GENERIC) {
    __llptx_omp_order.work = nullptr;
    block_barrier();
  }
}

static uint32_t choose_team_size(int condition, int asked) {
  const int wanted = asked > 0 ? asked : self->region.controls.threads;
  if (!condition)
    return 1;
  return wanted > 0 ? MIN((uint32_t)wanted, thread_limit()) : thread_limit();
}

static void wake_workers(wrapper work, void **arguments, size_t count) {
  // The list is on the stack of thread 0, which no other can read.
  self->arguments = __kmpc_alloc_shared(count * sizeof(void *));
  for (size_t i = 0; i < count; ++i)
    self->arguments[i] = arguments[i];
  __llptx_omp_order = (struct order){work, self->arguments, self->team_size, self->region.controls};
}

// Enters a parallel region, and returns whether this thread is to run its body.
bool __llptx_omp_fork(struct region *outer, int condition, int threads, int is_strict, wrapper work,
                      void **arguments, size_t count) {
  *outer = self->region;
  const bool is_outermost = outer->level == 0;
  if (is_outermost) {
    self->team_size = choose_team_size(condition, threads);
    if (self->mode == GENERIC)
      wake_workers(work, arguments, count);
    // The serial code of an SPMD kernel shares nothing but what it has allocated.
    if (self->mode != SPMD || self->stack_used != 0)
      block_barrier();
  }
  self->region.level = outer->level + 1;
  self->region.is_final_task = self->region.is_explicit_task = false;
  if (is_strict && condition && threads > 0 && thread_count() != (uint32_t)threads)
    __llptx_omp_fail("a parallel region cannot have the threads that `num_threads(strict:)` asks");
  return !is_outermost || self->team_size == block_size() || thread_in_block() < self->team_size;
}

void __llptx_omp_join(const struct region *outer, size_t count) {
  self->region = *outer;
  if (outer->level != 0)
    return;
  closing_barrier();
  if (self->mode == GENERIC)
    __kmpc_free_shared(self->arguments, count * sizeof(void *));
}

void __kmpc_get_shared_variables(void ***arguments) { *arguments = self->arguments; }

// The launch has settled all of these.
void __kmpc_push_num_teams(void *, int, int, int) {}
void __kmpc_push_num_teams_51(void *, int, int, int, int) {}
void __kmpc_push_proc_bind(void *, int, int) {}
void __kmpc_set_thread_limit(void *, int, int) {}
