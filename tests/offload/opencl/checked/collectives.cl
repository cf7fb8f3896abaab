// Sub-groups and work-groups, where the last warp is short.
#include "check.h"

TEST(work_groups, 10, 7) {
  const int me = get_local_linear_id() + zero;
  CHECK(me == get_local_id(0) + 10 * get_local_id(1) && get_work_dim() == 2);
  CHECK(get_global_linear_id() == get_global_id(0) + 20 * get_global_id(1));
  CHECK(work_group_reduce_add(me) == 2415);
  CHECK(work_group_reduce_min(me - 0.5) == -0.5);
  CHECK(work_group_reduce_max((ulong)me << 40) == 69ul << 40);
  CHECK(work_group_scan_inclusive_add((float)me) == me * (me + 1) / 2);
  CHECK(work_group_scan_exclusive_add((long)me) == me * (me - 1) / 2);
  CHECK(work_group_scan_exclusive_max(me % 40) == (me == 0 ? INT_MIN : min(me - 1, 39)));
  CHECK(work_group_scan_inclusive_min((half)(50 - me)) == 50 - me);
  CHECK(work_group_broadcast(me, 3, 5) == 53);
  CHECK(work_group_all(me < 70));
  CHECK(!work_group_all(me < 69));
  CHECK(work_group_any(me == 69));
}

TEST(sub_groups, 10, 7) {
  const int me = get_local_linear_id() + zero, lane = me % 32, size = me < 64 ? 32 : 6;
  CHECK(get_sub_group_id() == me / 32 && get_sub_group_local_id() == lane);
  CHECK(get_sub_group_size() == size && get_max_sub_group_size() == 32);
  CHECK(get_num_sub_groups() == 3);
  CHECK(sub_group_reduce_add(lane) == size * (size - 1) / 2);
  CHECK(sub_group_reduce_max((char)(lane - 40)) == size - 41);
  CHECK(sub_group_scan_exclusive_add(1.0) == lane);
  CHECK(sub_group_scan_exclusive_min(1.0f) == (lane ? 1 : INFINITY));
  CHECK(sub_group_broadcast(-(long)me << 33, 5) == -(long)(me - lane + 5) << 33);
  CHECK(sub_group_all(lane < size));
  CHECK(sub_group_any(lane == 7) == (size > 7));
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(sub_group_shuffle_xor(me, 1) == (me ^ 1));
  CHECK(sub_group_clustered_reduce_add(lane, 2) == (lane | 1) * 2 - 1);
  if (lane % 2) {
    const uint4 votes = sub_group_ballot(lane > 1);
    const int scanned = sub_group_non_uniform_scan_inclusive_add(1);
    const int first = sub_group_broadcast_first(lane), is_elected = sub_group_elect();
    CHECK(votes.x == (size == 32 ? 0xaaaaaaa8 : 0x28) && sub_group_ballot_find_lsb(votes) == 3);
    CHECK(scanned == lane / 2 + 1 && first == 1 && is_elected == (lane == 1));
  }
}
