// Work-group collectives. Warps work alone, and exchange one value each through shared memory.
#include "collectives.h"

ulong *__llptx_opencl_exchange(void);
#define EXCHANGE(T, index) (*(T *)&__llptx_opencl_exchange()[index])

int OVERLOAD work_group_all(int x) { return __nvvm_bar0_and(x != 0); }
int OVERLOAD work_group_any(int x) { return __nvvm_bar0_or(x != 0); }

#define BROADCAST(T)                                                                               \
  T OVERLOAD work_group_broadcast(T value, size_t x, size_t y, size_t z) {                         \
    if (linear_id() == linear_id_of(x, y, z))                                                      \
      EXCHANGE(T, 0) = value;                                                                      \
    __syncthreads();                                                                               \
    value = EXCHANGE(T, 0);                                                                        \
    __syncthreads();                                                                               \
    return value;                                                                                  \
  }                                                                                                \
  T OVERLOAD work_group_broadcast(T value, size_t x, size_t y) {                                   \
    return work_group_broadcast(value, x, y, 0);                                                   \
  }                                                                                                \
  T OVERLOAD work_group_broadcast(T value, size_t x) { return work_group_broadcast(value, x, 0); }

#define SCANS(T, op, identity)                                                                     \
  T OVERLOAD sub_group_scan_inclusive_##op(T);                                                     \
  /* Combines the totals of the first warps, which each one's last lane brings. */                 \
  static T OVERLOAD totals_##op(T scanned, uint warps) {                                           \
    if (lane() == lane_count() - 1)                                                                \
      EXCHANGE(T, warp()) = scanned;                                                               \
    __syncthreads();                                                                               \
    T result = identity;                                                                           \
    _Pragma("nounroll") for (uint index = 0; index < warps; ++index) {                             \
      const T total = EXCHANGE(T, index);                                                          \
      result = COMBINE_##op(result, total);                                                        \
    }                                                                                              \
    __syncthreads();                                                                               \
    return result;                                                                                 \
  }                                                                                                \
  T OVERLOAD work_group_reduce_##op(T x) {                                                         \
    return totals_##op(sub_group_scan_inclusive_##op(x), warp_count());                            \
  }                                                                                                \
  T OVERLOAD work_group_scan_inclusive_##op(T x) {                                                 \
    const T scanned = sub_group_scan_inclusive_##op(x), earlier = totals_##op(scanned, warp());    \
    return COMBINE_##op(earlier, scanned);                                                         \
  }                                                                                                \
  T OVERLOAD work_group_scan_exclusive_##op(T x) {                                                 \
    const T scanned = sub_group_scan_inclusive_##op(x), earlier = totals_##op(scanned, warp());    \
    const T lower = shuffle(all_lanes(), scanned, MAX(lane(), 1u) - 1);                            \
    return lane() == 0 ? earlier : COMBINE_##op(earlier, lower);                                   \
  }

#define COLLECTIVES(T, Bits, least, greatest)                                                      \
  BROADCAST(T) SCANS(T, add, 0) SCANS(T, min, greatest) SCANS(T, max, least)
EACH_WORD_INTEGER(COLLECTIVES)
EACH_REAL(COLLECTIVES)
