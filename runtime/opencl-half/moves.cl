// The functions that only move `half` values, and so can treat them as `short`.
#include "half.h"

#define SELECT(n, Choice)                                                                          \
  half##n OVERLOAD select(half##n x, half##n y, Choice##n choice) {                                \
    return as_half##n(select(as_short##n(x), as_short##n(y), choice));                             \
  }

#define COPY(n, to_space, from_space)                                                              \
  event_t OVERLOAD async_work_group_copy(to_space half##n *to, const from_space half##n *from,     \
                                         size_t count, event_t event) {                            \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }                                                                                                \
  event_t OVERLOAD async_work_group_strided_copy(to_space half##n *to,                             \
                                                 const from_space half##n *from, size_t count,     \
                                                 size_t stride, event_t event) {                   \
    return async_work_group_strided_copy((to_space short##n *)to,                                  \
                                         (const from_space short##n *)from, count, stride, event); \
  }

#define MOVES(n, ...)                                                                              \
  SELECT(n, short)                                                                                 \
  SELECT(n, ushort)                                                                                \
  COPY(n, local, global)                                                                           \
  COPY(n, global, local)                                                                           \
  half##n OVERLOAD bitselect(half##n x, half##n y, half##n bits) {                                 \
    return as_half##n(bitselect(as_short##n(x), as_short##n(y), as_short##n(bits)));               \
  }                                                                                                \
  void OVERLOAD prefetch(const global half##n *values, size_t count) {                             \
    prefetch((const global short##n *)values, count);                                              \
  }
EACH_WIDTH(MOVES)

#define ACCESSES(n, ...)                                                                           \
  half##n OVERLOAD vload##n(size_t index, const half *values) {                                    \
    return as_half##n(vload##n(index, (const short *)values));                                     \
  }                                                                                                \
  void OVERLOAD vstore##n(half##n x, size_t index, half *values) {                                 \
    vstore##n(as_short##n(x), index, (short *)values);                                             \
  }
EACH_VECTOR(ACCESSES)

#define SHUFFLE(from, to)                                                                          \
  half##to OVERLOAD shuffle(half##from x, ushort##to lanes) {                                      \
    return as_half##to(shuffle(as_short##from(x), lanes));                                         \
  }                                                                                                \
  half##to OVERLOAD shuffle2(half##from x, half##from y, ushort##to lanes) {                       \
    return as_half##to(shuffle2(as_short##from(x), as_short##from(y), lanes));                     \
  }
#define SHUFFLES(from) SHUFFLE(from, 2) SHUFFLE(from, 4) SHUFFLE(from, 8) SHUFFLE(from, 16)
SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)
