// Pipes: rings of packets in global memory.
//
// OpenCL makes a pipe's contents visible only between kernels, and one kernel uses one end. So a
// reservation moves that end's counter, and a commit has nothing left to do.
#include "common.h"

// docs/opencl.md describes how a host makes one.
struct ring {
  ulong capacity;
  // Packets since the pipe was made.
  ulong written, read;
  __attribute__((aligned(128))) char packets[];
};

typedef global struct ring *pipe_t;

// The number of the first packet. It has the bits of `CLK_NULL_RESERVE_ID` if there is none.
typedef private void *reservation;
#define REFUSED (~0ul)

bool OVERLOAD is_valid_reserve_id(reserve_id_t id) { return BITS_AS(ulong, id) != REFUSED; }

static ulong advance(global ulong *counter, ulong limit, uint count) {
  ulong first = __atomic_load_n(counter, __ATOMIC_RELAXED);
  do {
    if (count == 0 || first + count > limit)
      return REFUSED;
  } while (!__atomic_compare_exchange_n(counter, &first, first + count, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED));
  return first;
}

static ulong reserve_read(pipe_t ring, uint count) {
  return advance(&ring->read, ring->written, count);
}

static ulong reserve_write(pipe_t ring, uint count) {
  return advance(&ring->written, ring->read + ring->capacity, count);
}

static char *packet(pipe_t ring, reservation first, uint index, uint size) {
  return ring->packets + ((ulong)first + index) % ring->capacity * size;
}

static int copy(void *to, const void *from, uint size, uint alignment) {
  const uint words = alignment % 4 == 0 ? size / 4 : 0;
  for (uint index = 0; index < words; ++index)
    ((uint *)to)[index] = ((const uint *)from)[index];
  for (uint index = 4 * words; index < size; ++index)
    ((char *)to)[index] = ((const char *)from)[index];
  return 0;
}

int __read_pipe_4(pipe_t ring, reservation first, uint index, void *to, uint size, uint alignment) {
  return copy(to, packet(ring, first, index, size), size, alignment);
}

int __write_pipe_4(pipe_t ring, reservation first, uint index, void *from, uint size,
                   uint alignment) {
  return copy(packet(ring, first, index, size), from, size, alignment);
}

size_t OVERLOAD get_local_linear_id(void);
uint OVERLOAD get_sub_group_local_id(void);
ulong OVERLOAD work_group_broadcast(ulong, size_t);
ulong OVERLOAD sub_group_broadcast(ulong, uint);

#define BY_GROUP(group, end, place_in_group)                                                       \
  reservation __##group##_reserve_##end##_pipe(pipe_t ring, uint count, uint, uint) {              \
    return (reservation)group##_broadcast(place_in_group == 0 ? reserve_##end(ring, count) : 0,    \
                                          0);                                                      \
  }                                                                                                \
  void __##group##_commit_##end##_pipe(pipe_t, reservation, uint, uint) {}

#define END(end, access)                                                                           \
  reservation __reserve_##end##_pipe(pipe_t ring, uint count, uint, uint) {                        \
    return (reservation)reserve_##end(ring, count);                                                \
  }                                                                                                \
  void __commit_##end##_pipe(pipe_t, reservation, uint, uint) {}                                   \
  int __##end##_pipe_2(pipe_t ring, void *data, uint size, uint alignment) {                       \
    const ulong first = reserve_##end(ring, 1);                                                    \
    return first == REFUSED                                                                        \
               ? -1                                                                                \
               : __##end##_pipe_4(ring, (reservation)first, 0, data, size, alignment);             \
  }                                                                                                \
  uint __get_pipe_max_packets_##access(pipe_t ring, uint, uint) { return ring->capacity; }         \
  uint __get_pipe_num_packets_##access(pipe_t ring, uint, uint) {                                  \
    return __atomic_load_n(&ring->written, __ATOMIC_RELAXED) -                                     \
           __atomic_load_n(&ring->read, __ATOMIC_RELAXED);                                         \
  }                                                                                                \
  BY_GROUP(work_group, end, get_local_linear_id())                                                 \
  BY_GROUP(sub_group, end, get_sub_group_local_id())
END(read, ro)
END(write, wo)
