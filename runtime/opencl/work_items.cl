// The work-item functions. libclc's know no global offset.
#include "work_items.h"

size_t OVERLOAD get_local_id(uint dimension) { return local_id(dimension); }
size_t OVERLOAD get_local_size(uint dimension) { return local_size(dimension); }
size_t OVERLOAD get_enqueued_local_size(uint dimension) { return local_size(dimension); }
size_t OVERLOAD get_group_id(uint dimension) { return SPECIAL(ctaid, dimension, 0); }
size_t OVERLOAD get_num_groups(uint dimension) { return SPECIAL(nctaid, dimension, 1); }
size_t OVERLOAD get_local_linear_id(void) { return linear_id(); }

size_t OVERLOAD get_global_size(uint dimension) {
  return get_num_groups(dimension) * local_size(dimension);
}

size_t OVERLOAD get_global_offset(uint dimension) {
  return dimension < 3 ? __llptx_opencl_launch()->offset[dimension] : 0;
}

static size_t id_in_grid(uint dimension) {
  return get_group_id(dimension) * local_size(dimension) + local_id(dimension);
}

size_t OVERLOAD get_global_id(uint dimension) {
  return id_in_grid(dimension) + get_global_offset(dimension);
}

size_t OVERLOAD get_global_linear_id(void) {
  return (id_in_grid(2) * get_global_size(1) + id_in_grid(1)) * get_global_size(0) + id_in_grid(0);
}

uint OVERLOAD get_work_dim(void) {
  const uint used = get_global_size(2) > 1 ? 3 : get_global_size(1) > 1 ? 2 : 1;
  return __llptx_opencl_launch()->dimensions ?: used;
}

uint OVERLOAD get_sub_group_id(void) { return warp(); }
uint OVERLOAD get_sub_group_local_id(void) { return lane(); }
uint OVERLOAD get_sub_group_size(void) { return lane_count(); }
uint OVERLOAD get_max_sub_group_size(void) { return MIN(group_size(), (uint)WARP_SIZE); }
uint OVERLOAD get_num_sub_groups(void) { return warp_count(); }
uint OVERLOAD get_enqueued_num_sub_groups(void) { return warp_count(); }
