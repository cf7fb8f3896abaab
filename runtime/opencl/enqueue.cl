// `enqueue_kernel`, through CUDA's device launch. src/offload/opencl/blocks.rs is the other half.
#include "work_items.h"

struct dim3 {
  uint x, y, z;
};

void *__cudaCDP2GetParameterBufferV2(void *entry, struct dim3 grid, struct dim3 block, uint shared);
int __cudaCDP2LaunchDeviceV2(void *parameters, ulong stream);

// Grids in the tail stream run in order, after the grid that launched them.
enum { TAIL_STREAM = 3, FIRE_AND_FORGET_STREAM = 4 };

// A block of this size fits whatever registers its kernel needs.
enum { MOST_WORK_ITEMS = 256 };
enum { LOCAL_ALIGNMENT = 128 };

// The start of every block literal.
struct literal {
  uint size, alignment;
};

// The kernel's one parameter. The literal follows the last offset, at its own alignment.
struct parameters {
  struct launch launch;
  ulong local_offsets[];
};

static ulong round_up(ulong value, ulong step) { return (value + step - 1) & -step; }

// The work-group's size: the one that was asked for, or the largest that divides the range.
static uint3 group_for(const ndrange_t *range) {
  uint3 group = 1;
  uint room = MOST_WORK_ITEMS;
  for (uint axis = 0; axis < range->workDimension; ++axis) {
    const size_t items = range->globalWorkSize[axis];
    uint size = MIN(range->localWorkSize[axis], items);
    if (size == 0) {
      for (size = MAX((uint)MIN(items, (size_t)room), 1u); items % size != 0;)
        --size;
      room /= size;
    }
    group[axis] = size;
  }
  return group;
}

static int launch(const ndrange_t *range, void *entry, const struct literal *literal,
                  uint local_count, const size_t *local_sizes, ulong stream) {
  const uint3 group = group_for(range);
  uint3 grid = 1;
  struct launch launch = {.dimensions = range->workDimension};
  for (uint axis = 0; axis < range->workDimension; ++axis) {
    const size_t items = range->globalWorkSize[axis];
    if (items == 0)
      return CLK_SUCCESS;
    if (items % group[axis] != 0 || items / group[axis] > INT_MAX)
      return CLK_INVALID_NDRANGE;
    grid[axis] = items / group[axis];
    launch.offset[axis] = range->globalWorkOffset[axis];
  }
  ulong shared = 0;
  for (uint index = 0; index < local_count; ++index)
    shared += round_up(local_sizes[index], LOCAL_ALIGNMENT);
  struct parameters *parameters =
      __cudaCDP2GetParameterBufferV2(entry, (struct dim3){grid.x, grid.y, grid.z},
                                     (struct dim3){group.x, group.y, group.z}, shared);
  if (!parameters)
    return CLK_OUT_OF_RESOURCES;
  parameters->launch = launch;
  shared = 0;
  for (uint index = 0; index < local_count; ++index) {
    parameters->local_offsets[index] = shared;
    shared += round_up(local_sizes[index], LOCAL_ALIGNMENT);
  }
  const ulong start = round_up(sizeof *parameters + 8 * local_count, literal->alignment);
  __builtin_memcpy((char *)parameters + start, literal, literal->size);
  return __cudaCDP2LaunchDeviceV2(parameters, stream) == 0 ? CLK_SUCCESS : CLK_ENQUEUE_FAILURE;
}

int __enqueue_kernel_varargs(void *, int flags, const ndrange_t *range, void *entry, void *literal,
                             uint local_count, const size_t *local_sizes) {
  const ulong stream = flags == CLK_ENQUEUE_FLAGS_NO_WAIT ? FIRE_AND_FORGET_STREAM : TAIL_STREAM;
  return launch(range, entry, literal, local_count, local_sizes, stream);
}

int __enqueue_kernel_basic(void *queue, int flags, const ndrange_t *range, void *entry,
                           void *literal) {
  return __enqueue_kernel_varargs(queue, flags, range, entry, literal, 0, 0);
}

// An event stands for a place in the tail stream, which is before all that can wait for it.
enum { ANY_EVENT = 1 };

static void give_event(ulong *event) {
  if (event)
    *event = ANY_EVENT;
}

int __enqueue_kernel_events_varargs(void *, int, const ndrange_t *range, uint, void *, ulong *event,
                                    void *entry, void *literal, uint local_count,
                                    const size_t *local_sizes) {
  give_event(event);
  return launch(range, entry, literal, local_count, local_sizes, TAIL_STREAM);
}

int __enqueue_kernel_basic_events(void *queue, int flags, const ndrange_t *range, uint count,
                                  void *events, ulong *event, void *entry, void *literal) {
  return __enqueue_kernel_events_varargs(queue, flags, range, count, events, event, entry, literal,
                                         0, 0);
}

int OVERLOAD enqueue_marker(queue_t, uint, const clk_event_t *, clk_event_t *event) {
  give_event((ulong *)event);
  return CLK_SUCCESS;
}

bool OVERLOAD is_valid_event(clk_event_t event) { return BITS_AS(ulong, event) == ANY_EVENT; }
void OVERLOAD retain_event(clk_event_t) {}
void OVERLOAD release_event(clk_event_t) {}
queue_t OVERLOAD get_default_queue(void) { return BITS_AS(queue_t, 1ul); }

uint __get_kernel_work_group_size_impl(void *, void *) { return MOST_WORK_ITEMS; }
uint __get_kernel_preferred_work_group_size_multiple_impl(void *, void *) { return WARP_SIZE; }

static uint items_in_group(const ndrange_t *range) {
  const uint3 group = group_for(range);
  return group.x * group.y * group.z;
}

uint __get_kernel_max_sub_group_size_for_ndrange_impl(const ndrange_t *range, void *, void *) {
  return MIN(items_in_group(range), (uint)WARP_SIZE);
}

uint __get_kernel_sub_group_count_for_ndrange_impl(const ndrange_t *range, void *, void *) {
  return (items_in_group(range) + WARP_SIZE - 1) / WARP_SIZE;
}

static ndrange_t range_of(uint dimensions, const size_t *offset, const size_t *items,
                          const size_t *group) {
  ndrange_t range = {.workDimension = dimensions};
  for (uint axis = 0; axis < dimensions; ++axis) {
    range.globalWorkOffset[axis] = offset ? offset[axis] : 0;
    range.globalWorkSize[axis] = items[axis];
    range.localWorkSize[axis] = group ? group[axis] : 0;
  }
  return range;
}

#define RANGES(n, Sizes, address)                                                                  \
  ndrange_t OVERLOAD ndrange_##n##D(Sizes items) { return range_of(n, 0, address items, 0); }      \
  ndrange_t OVERLOAD ndrange_##n##D(Sizes items, Sizes group) {                                    \
    return range_of(n, 0, address items, address group);                                           \
  }                                                                                                \
  ndrange_t OVERLOAD ndrange_##n##D(Sizes offset, Sizes items, Sizes group) {                      \
    return range_of(n, address offset, address items, address group);                              \
  }
RANGES(1, size_t, &)
RANGES(2, const size_t *, )
RANGES(3, const size_t *, )
