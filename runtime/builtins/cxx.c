// What C++ code calls, under its Itanium names.
#include "driver.h"

#include <stdint.h>

// Nothing can catch `std::bad_alloc`, and callers of the throwing forms do not test for null.
static void *or_trap(void *block) {
  if (!block)
    __builtin_trap();
  return block;
}

static void *allocate(size_t size) { return malloc(size ? size : 1); }

// The block's own address is kept just before the aligned one.
static void *allocate_aligned(size_t size, size_t alignment) {
  alignment = alignment < sizeof(void *) ? sizeof(void *) : alignment;
  char *block = size + alignment < size ? nullptr : malloc(size + alignment);
  if (!block)
    return nullptr;
  void **aligned = (void **)(block + alignment - (uintptr_t)block % alignment);
  aligned[-1] = block;
  return aligned;
}

static void free_aligned(void **aligned) { free(aligned ? aligned[-1] : nullptr); }

#define OPERATORS(new, delete)                                                                     \
  void *new##m(size_t size) { return or_trap(allocate(size)); }                                    \
  void *new##mRKSt9nothrow_t(size_t size, void *) { return allocate(size); }                       \
  void *new##mSt11align_val_t(size_t size, size_t alignment) {                                     \
    return or_trap(allocate_aligned(size, alignment));                                             \
  }                                                                                                \
  void *new##mSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment, void *) {               \
    return allocate_aligned(size, alignment);                                                      \
  }                                                                                                \
  void delete##Pv(void *block) { free(block); }                                                    \
  void delete##Pvm(void *block, size_t) { free(block); }                                           \
  void delete##PvRKSt9nothrow_t(void *block, void *) { free(block); }                              \
  void delete##PvSt11align_val_t(void *block, size_t) { free_aligned(block); }                     \
  void delete##PvmSt11align_val_t(void *block, size_t, size_t) { free_aligned(block); }

OPERATORS(_Znw, _Zdl)
OPERATORS(_Zna, _Zda)

#define TRAPS(name, ...)                                                                           \
  [[noreturn]] void name(__VA_ARGS__) { __builtin_trap(); }

TRAPS(__cxa_pure_virtual, void)
TRAPS(__cxa_deleted_virtual, void)
TRAPS(__cxa_throw_bad_array_new_length, void)
TRAPS(_ZSt9terminatev, void)
TRAPS(_ZSt21__glibcxx_assert_failPKciS0_S0_, const char *, int, const char *, const char *)

// A static local's guard: its first byte says that the value is ready, its second that a thread is
// making it.
enum { READY = 1, BUSY = 1 << 8 };

int __cxa_guard_acquire(unsigned *guard) {
  for (unsigned seen = 0; seen != READY;) {
    seen = 0;
    if (__atomic_compare_exchange_n(guard, &seen, BUSY, false, __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE))
      return 1;
  }
  return 0;
}

void __cxa_guard_release(unsigned *guard) { __atomic_store_n(guard, READY, __ATOMIC_RELEASE); }
