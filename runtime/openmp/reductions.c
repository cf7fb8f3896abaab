// Reductions. clang supplies functions that move and combine a thread's list of variables.
#include "barrier.h"

// Reads the list of the lane `distance` higher, and then acts as `action` says.
typedef void (*shuffle_function)(void *list, int16_t lane, int16_t distance, int16_t action);
enum action { COMBINE = 0, IGNORE = 3 };

// Moves the list of each warp's first lane to the thread with that warp's number. It has barriers.
typedef void (*gather_function)(void *list, int warps);

// Copies or combines, between a list and one record of a buffer.
typedef void (*record_function)(void *records, int index, void *list);

int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t) {
  return __nvvm_shfl_sync_down_i32(self->lanes, value, distance, WARP_SIZE - 1);
}

int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t width) {
  const uint32_t low = __kmpc_shuffle_int32(value, distance, width);
  return (uint64_t)__kmpc_shuffle_int32(value >> 32, distance, width) << 32 | low;
}

// Leaves in lane 0 the result for the first `count` lanes, which must be those that call.
static void reduce_lanes(void *list, shuffle_function shuffle, uint32_t count) {
  const uint32_t lane = thread_in_block() % WARP_SIZE;
  self->lanes = -1u >> (WARP_SIZE - count);
#pragma nounroll
  for (uint32_t distance = 1; distance < count; distance *= 2) {
    const bool has_partner = (lane & (2 * distance - 1)) == 0 && lane + distance < count;
    shuffle(list, lane, distance, has_partner ? COMBINE : IGNORE);
  }
}

// Returns whether this thread holds the team's result.
int __kmpc_nvptx_parallel_reduce_nowait_v2(void *, uint64_t, void *list, shuffle_function shuffle,
                                           gather_function gather) {
  const uint32_t threads = thread_count(), thread = thread_number();
  if (threads == 1)
    return true;
  reduce_lanes(list, shuffle, MIN(threads - (thread & -WARP_SIZE), (uint32_t)WARP_SIZE));
  const uint32_t warps = (threads + WARP_SIZE - 1) / WARP_SIZE;
  if (warps > 1) {
    gather(list, warps);
    if (thread < warps)
      reduce_lanes(list, shuffle, warps);
  }
  return thread == 0;
}

void *__kmpc_reduction_get_fixed_buffer(void) { return self->launch->records; }

// Adds this team's list to a record, and returns whether all other teams have done so.
static bool deposit(void *records, uint32_t capacity, void *list, record_function store,
                    record_function add) {
  struct launch *launch = self->launch;
  // With a record for each team, the result does not depend on timing. With fewer, teams take them
  // in order of arrival, so none waits for a team that has yet to start.
  const uint32_t ticket = team_count() <= capacity
                              ? team_number()
                              : __atomic_fetch_add(&launch->arrived, 1, __ATOMIC_RELAXED);
  const uint32_t index = ticket % capacity;
  if (ticket < capacity) {
    store(records, index, list);
  } else {
    while (__atomic_load_n(&launch->merged, __ATOMIC_ACQUIRE) < ticket - index) {
    }
    add(records, index, list);
  }
  return __atomic_add_fetch(&launch->merged, 1, __ATOMIC_ACQ_REL) == team_count();
}

// Returns whether this thread holds the result of all teams.
int __kmpc_nvptx_teams_reduce_nowait_v2(void *place, void *records, uint32_t capacity,
                                        uint64_t size, void *list, shuffle_function shuffle,
                                        gather_function gather, record_function store,
                                        record_function add_to_record, record_function load,
                                        record_function add_to_list) {
  const uint32_t thread = thread_in_block(), used = MIN(team_count(), capacity);
  bool is_last = thread == 0 && deposit(records, capacity, list, store, add_to_record);
  if (self->mode != GENERIC)
    is_last = block_any(is_last);
  if (!is_last)
    return false;

  // Only in an SPMD kernel does each thread have a list of its own, to share the work with.
  const uint32_t threads = self->mode == SPMD ? MIN(block_size(), used) : 1;
  if (thread < threads) {
    load(records, thread, list);
#pragma nounroll
    for (uint32_t index = thread + threads; index < used; index += threads)
      add_to_list(records, index, list);
  }
  if (self->mode == SPMD) {
    self->region.level = 1, self->team_size = threads;
    if (thread < threads)
      __kmpc_nvptx_parallel_reduce_nowait_v2(place, size, list, shuffle, gather);
    self->region.level = 0;
    closing_barrier();
    return thread == 0;
  }
  // OpenMPOpt's guards hold barriers, so every thread must go the same way.
  if (self->mode == GUARDED)
    block_barrier();
  return true;
}
