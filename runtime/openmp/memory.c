// Memory for locals that other threads can see, and for the `allocate` directive.
#include "barrier.h"

enum { STACK_BYTES = 1024, ALIGNMENT = 16 };

// Serves the serial code of a team.
alignas(ALIGNMENT) SHARED char __llptx_omp_stack[STACK_BYTES];
void *SHARED __llptx_omp_team_allocation;

void *__llptx_omp_allocate(size_t size) {
  void *memory = malloc(size);
  if (!memory)
    __llptx_omp_fail("the device heap is full; raise LIBOMPTARGET_HEAP_SIZE");
  return memory;
}

// What an allocation adds to `stack_used`. Those too large for the stack go to the heap.
static uint32_t footprint(size_t size) {
  return size > STACK_BYTES ? STACK_BYTES + ALIGNMENT : (size + ALIGNMENT - 1) & -ALIGNMENT;
}

void *__kmpc_alloc_shared(size_t size) {
  if (self->region.level != 0)
    return __llptx_omp_allocate(size);
  const uint32_t start = self->stack_used;
  self->stack_used += footprint(size);
  if (self->stack_used <= STACK_BYTES)
    return (char *)__llptx_omp_stack + start;
  // With a limit on shared memory, OpenMPOpt can leave an allocation outside its guards.
  if (self->mode == GUARDED && thread_in_block() != 0)
    __llptx_omp_fail("a large local is not guarded; compile without -openmp-opt-shared-limit");
  if (self->mode != SPMD)
    return __llptx_omp_allocate(size);
  // All threads are here, on behalf of one.
  if (thread_in_block() == 0)
    __llptx_omp_team_allocation = __llptx_omp_allocate(size);
  block_barrier();
  void *memory = __llptx_omp_team_allocation;
  block_barrier();
  return memory;
}

void __kmpc_free_shared(void *memory, size_t size) {
  if (self->region.level != 0)
    return free(memory);
  const bool is_on_heap = self->stack_used > STACK_BYTES;
  self->stack_used -= footprint(size);
  if (self->mode == SPMD)
    block_barrier();
  if (is_on_heap && (self->mode != SPMD || thread_in_block() == 0))
    free(memory);
}

// Every allocator draws on the heap. The word before the memory says where its block starts.
void *omp_aligned_alloc(size_t alignment, size_t size, uintptr_t) {
  alignment = MAX(alignment, (size_t)ALIGNMENT);
  char *block = size == 0 || size + alignment < size ? nullptr : malloc(size + alignment);
  if (!block)
    return nullptr;
  void **memory = (void **)(block + (alignment - ((uintptr_t)block & (alignment - 1))));
  memory[-1] = block;
  return memory;
}

void omp_free(void *memory, uintptr_t) {
  if (memory)
    free(((void **)memory)[-1]);
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, uintptr_t allocator) {
  if (__builtin_mul_overflow(count, size, &size))
    return nullptr;
  void *memory = omp_aligned_alloc(alignment, size, allocator);
  return memory ? __builtin_memset(memory, 0, size) : nullptr;
}

void *omp_alloc(size_t size, uintptr_t allocator) { return omp_aligned_alloc(1, size, allocator); }

void *omp_calloc(size_t count, size_t size, uintptr_t allocator) {
  return omp_aligned_calloc(1, count, size, allocator);
}

void *__kmpc_alloc(int, size_t size, uintptr_t allocator) { return omp_alloc(size, allocator); }

void *__kmpc_aligned_alloc(int, size_t alignment, size_t size, uintptr_t allocator) {
  return omp_aligned_alloc(alignment, size, allocator);
}

void __kmpc_free(int, void *memory, uintptr_t allocator) { omp_free(memory, allocator); }
