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

void *__wrap_malloc(size_t size) { return mi_malloc(size); }
void *__wrap_calloc(size_t count, size_t size) { return mi_calloc(count, size); }
void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  return mi_aligned_alloc(alignment, size);
}
int __wrap_posix_memalign(void **block, size_t alignment, size_t size) {
  return mi_posix_memalign(block, alignment, size);
}

// `operator new` and `operator delete`, by their mangled names. Only this binary calls them.
void *__wrap__Znwm(size_t size) {
  void *block = mi_malloc(size);
  return block ? block : __real__Znwm(size);
}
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
