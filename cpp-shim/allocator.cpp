// Targets for the linker's `--wrap`, which sends one binary's own allocations to mimalloc and
// leaves those of its host alone. Without that flag, nothing here is linked.
#include <cstddef>

extern "C" {

void *mi_malloc(size_t size);
void *mi_calloc(size_t count, size_t size);
void *mi_realloc(void *block, size_t size);
void *mi_aligned_alloc(size_t alignment, size_t size);
int mi_posix_memalign(void **block, size_t alignment, size_t size);
void mi_free(void *block);
bool mi_is_in_heap_region(const void *block);

void *__real_realloc(void *block, size_t size);
void *__real__Znwm(size_t size);
void __real_free(void *block);

// A free block starts with the address of the next, which is seldom in the cache. Fetching anything
// else that may stand there does no harm.
void *__wrap_malloc(size_t size) {
  void *block = mi_malloc(size);
  if (block)
    __builtin_prefetch(*static_cast<void **>(block), 1);
  return block;
}
void *__wrap_calloc(size_t count, size_t size) { return mi_calloc(count, size); }
void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return alignment <= sizeof(void *) ? __wrap_malloc(size) : mi_aligned_alloc(alignment, size);
}
int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
  return mi_posix_memalign(block, alignment, size);
}

// `operator new` and `operator delete`, by their mangled names. Only this binary calls them.
void *__wrap__Znwm(size_t size) {
  void *block = __wrap_malloc(size);
  return block ? block : __real__Znwm(size);
}
void *__wrap__ZnwmSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment, const void *) {
  return __wrap_aligned_alloc(alignment, size);
}
void __wrap__ZdlPvmSt11align_val_t(void *block, size_t, size_t) { mi_free(block); }
void __wrap__ZdlPv(void *block) { mi_free(block); }
void __wrap__ZdlPvm(void *block, size_t) { mi_free(block); }

// The C library hands out blocks of its own, as `realpath` does.
void *__wrap_realloc(void *block, size_t size) {
  return !block || mi_is_in_heap_region(block) ? mi_realloc(block, size)
                                               : __real_realloc(block, size);
}
void __wrap_free(void *block) {
  if (block)
    mi_is_in_heap_region(block) ? mi_free(block) : __real_free(block);
}
}
