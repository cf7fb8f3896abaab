// Atomics, fences, barriers and address spaces.
#include "work_items.h"

static void fence(memory_scope scope) {
  if (scope == memory_scope_all_svm_devices)
    __nvvm_membar_sys();
  else if (scope == memory_scope_device)
    __nvvm_membar_gl();
  else
    __nvvm_membar_cta();
}

void OVERLOAD atomic_work_item_fence(cl_mem_fence_flags, memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed)
    fence(scope);
}

// Programs use these to pass data between work-groups, for which libclc's are too weak.
void OVERLOAD mem_fence(cl_mem_fence_flags flags) {
  fence(flags & CLK_GLOBAL_MEM_FENCE ? memory_scope_device : memory_scope_work_group);
}
void OVERLOAD read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
void OVERLOAD write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }

// A barrier orders memory among the threads that meet at it. A wider scope takes fences as well.
static void fence_beyond_group(memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_svm_devices)
    fence(scope);
}

#define BARRIER(name, meet)                                                                        \
  void OVERLOAD name(cl_mem_fence_flags) { meet; }                                                 \
  void OVERLOAD name(cl_mem_fence_flags, memory_scope scope) {                                     \
    fence_beyond_group(scope);                                                                     \
    meet;                                                                                          \
    fence_beyond_group(scope);                                                                     \
  }
BARRIER(work_group_barrier, __syncthreads())
BARRIER(sub_group_barrier, __nvvm_bar_warp_sync(all_lanes()))
void OVERLOAD barrier(cl_mem_fence_flags) { __syncthreads(); }

#define is_global __nvvm_isspacep_global
#define is_shared __nvvm_isspacep_shared
#define is_local __nvvm_isspacep_local

global void *__to_global(void *pointer) { return is_global(pointer) ? (global void *)pointer : 0; }
local void *__to_local(void *pointer) { return is_shared(pointer) ? (local void *)pointer : 0; }
void *__to_private(void *pointer) { return is_local(pointer) ? pointer : 0; }

cl_mem_fence_flags OVERLOAD get_fence(void *pointer) {
  return is_shared(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

// The atomics of OpenCL 1, which are relaxed.
#define OLD_UPDATE(name, T, operation)                                                             \
  T OVERLOAD name(volatile T *place, T value) {                                                    \
    return __atomic_##operation((T *)place, value, __ATOMIC_RELAXED);                              \
  }

#define OLD_ATOMICS(prefix, T)                                                                     \
  OLD_UPDATE(prefix##_add, T, fetch_add)                                                           \
  OLD_UPDATE(prefix##_sub, T, fetch_sub)                                                           \
  OLD_UPDATE(prefix##_min, T, fetch_min)                                                           \
  OLD_UPDATE(prefix##_max, T, fetch_max)                                                           \
  OLD_UPDATE(prefix##_and, T, fetch_and)                                                           \
  OLD_UPDATE(prefix##_or, T, fetch_or)                                                             \
  OLD_UPDATE(prefix##_xor, T, fetch_xor)                                                           \
  OLD_UPDATE(prefix##_xchg, T, exchange_n)                                                         \
  T OVERLOAD prefix##_inc(volatile T *place) { return prefix##_add(place, (T)1); }                 \
  T OVERLOAD prefix##_dec(volatile T *place) { return prefix##_sub(place, (T)1); }                 \
  T OVERLOAD prefix##_cmpxchg(volatile T *place, T expected, T value) {                            \
    __atomic_compare_exchange_n((T *)place, &expected, value, false, __ATOMIC_RELAXED,             \
                                __ATOMIC_RELAXED);                                                 \
    return expected;                                                                               \
  }
OLD_ATOMICS(atomic, int)
OLD_ATOMICS(atomic, uint)
OLD_ATOMICS(atom, int)
OLD_ATOMICS(atom, uint)
OLD_ATOMICS(atom, long)
OLD_ATOMICS(atom, ulong)

float OVERLOAD atomic_xchg(volatile float *place, float value) {
  return BITS_AS(float, atomic_xchg((volatile int *)place, BITS_AS(int, value)));
}

// The atomics of OpenCL 2: a relaxed access between the fences that its order needs.
static void before(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_acquire)
    fence(scope);
}

static void after(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_release)
    fence(scope);
}

#define UNWRAP(...) __VA_ARGS__

// A function in its three forms. `access` is an expression, whose value is the result.
#define ORDERED(R, name, parameters, arguments, access)                                            \
  R OVERLOAD name##_explicit(UNWRAP parameters, memory_order order, memory_scope scope) {          \
    before(order, scope);                                                                          \
    const __auto_type result = access;                                                             \
    after(order, scope);                                                                           \
    return (R)result;                                                                              \
  }                                                                                                \
  R OVERLOAD name##_explicit(UNWRAP parameters, memory_order order) {                              \
    return name##_explicit(UNWRAP arguments, order, memory_scope_device);                          \
  }                                                                                                \
  R OVERLOAD name parameters { return name##_explicit(UNWRAP arguments, memory_order_seq_cst); }

#define FETCH(operation, T, Operand)                                                               \
  ORDERED(T, atomic_fetch_##operation, (volatile atomic_##T * place, Operand value),               \
          (place, value), __atomic_fetch_##operation((T *)place, value, __ATOMIC_RELAXED))

#define COMPARE_EXCHANGE(name, T, Bits)                                                            \
  bool OVERLOAD name##_explicit(volatile atomic_##T *place, T *expected, T value,                  \
                                memory_order success, memory_order failure, memory_scope scope) {  \
    before(success, scope);                                                                        \
    const bool is_done =                                                                           \
        __atomic_compare_exchange_n((Bits *)place, (Bits *)expected, BITS_AS(Bits, value), false,  \
                                    __ATOMIC_RELAXED, __ATOMIC_RELAXED);                           \
    after(failure == memory_order_relaxed ? success : failure, scope);                             \
    return is_done;                                                                                \
  }                                                                                                \
  bool OVERLOAD name##_explicit(volatile atomic_##T *place, T *expected, T value,                  \
                                memory_order success, memory_order failure) {                      \
    return name##_explicit(place, expected, value, success, failure, memory_scope_device);         \
  }                                                                                                \
  bool OVERLOAD name(volatile atomic_##T *place, T *expected, T value) {                           \
    return name##_explicit(place, expected, value, memory_order_seq_cst, memory_order_seq_cst);    \
  }

#define ATOMICS(T, Bits)                                                                           \
  void OVERLOAD atomic_init(volatile atomic_##T *place, T value) { *(T *)place = value; }          \
  ORDERED(T, atomic_load, (volatile atomic_##T * place), (place),                                  \
          BITS_AS(T, __atomic_load_n((Bits *)place, __ATOMIC_RELAXED)))                            \
  ORDERED(void, atomic_store, (volatile atomic_##T * place, T value), (place, value),              \
          (__atomic_store_n((Bits *)place, BITS_AS(Bits, value), __ATOMIC_RELAXED), 0))            \
  ORDERED(T, atomic_exchange, (volatile atomic_##T * place, T value), (place, value),              \
          BITS_AS(T, __atomic_exchange_n((Bits *)place, BITS_AS(Bits, value), __ATOMIC_RELAXED)))  \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, T, Bits)                                        \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, T, Bits)                                          \
  FETCH(add, T, T) FETCH(sub, T, T) FETCH(min, T, T) FETCH(max, T, T)

#define INTEGER_ATOMICS(T) ATOMICS(T, T) FETCH(and, T, T) FETCH(or, T, T) FETCH(xor, T, T)
INTEGER_ATOMICS(int)
INTEGER_ATOMICS(uint)
INTEGER_ATOMICS(long)
INTEGER_ATOMICS(ulong)
ATOMICS(float, int)
ATOMICS(double, long)
// For `atomic_uintptr_t` and a `ptrdiff_t`.
FETCH(add, ulong, long)
FETCH(sub, ulong, long)
FETCH(add, uint, int)
FETCH(sub, uint, int)

ORDERED(bool, atomic_flag_test_and_set, (volatile atomic_flag * flag), (flag),
        __atomic_exchange_n((int *)flag, 1, __ATOMIC_RELAXED))
ORDERED(void, atomic_flag_clear, (volatile atomic_flag * flag), (flag),
        (__atomic_store_n((int *)flag, 0, __ATOMIC_RELAXED), 0))
