// What a thread knows about its place in the program.
//
// A team is a block, and thread 0 runs the serial part of it. Only the outermost parallel region
// has more than one thread. Each thread keeps its state in the kernel's frame, where the optimiser
// can turn it into registers and constants.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SHARED __attribute__((address_space(3), loader_uninitialized))
#define IN_SHARED __attribute__((address_space(3)))

enum { WARP_SIZE = 32 };

// As the kernel's environment numbers them.
enum mode {
  // Thread 0 runs the serial code, and the others wait for parallel regions.
  GENERIC = 1,
  // All threads run the serial code, which only starts parallel regions.
  SPMD = 2,
  // All threads run the serial code, and OpenMPOpt has left its effects to thread 0.
  GUARDED = 3,
};

// What libomptarget passes to a kernel that reduces across teams. The counters start at 0.
struct launch {
  uint32_t arrived;
  uint32_t merged;
  void *records;
};

// The internal control variables that a program can set. 0 is the default of each.
struct controls {
  int threads;
  int schedule;
  int chunk;
};

// A loop whose chunks are handed out one by one. Iterations count from 0.
struct loop {
  uint64_t first, count, chunk;
  uint64_t next_chunk;
  uint64_t iteration;
  int schedule;
};

// What a parallel region hides from the code around it.
struct region {
  int level;
  int is_final_task;
  int is_explicit_task;
  struct controls controls;
  struct loop loop;
};

// All zero when a kernel starts.
struct thread {
  struct region region;
  enum mode mode;
  // Of the outermost parallel region.
  uint32_t team_size;
  // The lanes that take part in a reduction's shuffles.
  uint32_t lanes;
  uint32_t stack_used;
  struct launch *launch;
  void **arguments;
};

static_assert(sizeof(struct thread) <= 128, "src/offload/openmp/threads.rs reserves this much");

// The compiler replaces each call.
__attribute__((const)) struct thread *__llptx_omp_thread(void);
#define self (__llptx_omp_thread())

void *malloc(size_t size);
void free(void *memory);
int vprintf(const char *format, void *arguments);

[[noreturn]] void __llptx_omp_fail(const char *reason);
void *__llptx_omp_allocate(size_t size);
void *__kmpc_alloc_shared(size_t size);
void __kmpc_free_shared(void *memory, size_t size);

static inline uint32_t thread_in_block(void) { return __nvvm_read_ptx_sreg_tid_x(); }
static inline uint32_t block_size(void) { return __nvvm_read_ptx_sreg_ntid_x(); }
static inline uint32_t team_number(void) { return __nvvm_read_ptx_sreg_ctaid_x(); }
static inline uint32_t team_count(void) { return __nvvm_read_ptx_sreg_nctaid_x(); }

static inline uint32_t thread_number(void) {
  return self->region.level == 1 ? thread_in_block() : 0;
}

static inline uint32_t thread_count(void) { return self->region.level == 1 ? self->team_size : 1; }

// libomptarget adds a warp to the thread limit of a generic kernel.
static inline uint32_t thread_limit(void) {
  const bool has_spare_warp = self->mode == GENERIC && block_size() > WARP_SIZE;
  return block_size() - (has_spare_warp ? WARP_SIZE : 0);
}

#define MIN(a, b) __builtin_elementwise_min(a, b)
#define MAX(a, b) __builtin_elementwise_max(a, b)
