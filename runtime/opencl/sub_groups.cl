// Sub-group functions, which the lanes of a warp carry out together.
#include "collectives.h"

// For the functions that only some lanes may reach.
static uint active(void) { return __nvvm_activemask(); }
static uint first_of(uint lanes) { return __builtin_ctz(lanes); }
static uint lanes_below(void) { return (1u << lane()) - 1; }
static uint lanes_up_to(void) { return (2u << lane()) - 1; }

static uint cluster(uint size) {
  return size >= WARP_SIZE ? -1u : ((1u << size) - 1) << (lane() & -size);
}

int OVERLOAD sub_group_all(int x) { return __nvvm_vote_all_sync(all_lanes(), x); }
int OVERLOAD sub_group_any(int x) { return __nvvm_vote_any_sync(all_lanes(), x); }
int OVERLOAD sub_group_non_uniform_all(int x) { return __nvvm_vote_all_sync(active(), x); }
int OVERLOAD sub_group_non_uniform_any(int x) { return __nvvm_vote_any_sync(active(), x); }
int OVERLOAD sub_group_elect(void) { return lane() == first_of(active()); }

static uint4 ballot(uint lanes) { return (uint4)(lanes, 0, 0, 0); }
uint4 OVERLOAD sub_group_ballot(int x) { return ballot(__nvvm_vote_ballot_sync(active(), x)); }
uint4 OVERLOAD get_sub_group_eq_mask(void) { return ballot(1u << lane()); }
uint4 OVERLOAD get_sub_group_lt_mask(void) { return ballot(lanes_below()); }
uint4 OVERLOAD get_sub_group_le_mask(void) { return ballot(lanes_up_to()); }
uint4 OVERLOAD get_sub_group_ge_mask(void) { return ballot(all_lanes() & ~lanes_below()); }
uint4 OVERLOAD get_sub_group_gt_mask(void) { return ballot(all_lanes() & ~lanes_up_to()); }

static uint count_among(uint4 votes, uint lanes) { return __builtin_popcount(votes.x & lanes); }
int OVERLOAD sub_group_ballot_bit_extract(uint4 votes, uint index) { return votes.x >> index & 1; }
int OVERLOAD sub_group_inverse_ballot(uint4 votes) { return votes.x >> lane() & 1; }
uint OVERLOAD sub_group_ballot_bit_count(uint4 votes) { return count_among(votes, all_lanes()); }
uint OVERLOAD sub_group_ballot_inclusive_scan(uint4 v) { return count_among(v, lanes_up_to()); }
uint OVERLOAD sub_group_ballot_exclusive_scan(uint4 v) { return count_among(v, lanes_below()); }
uint OVERLOAD sub_group_ballot_find_lsb(uint4 v) { return __builtin_ctzg(v.x & all_lanes(), -1); }
uint OVERLOAD sub_group_ballot_find_msb(uint4 v) {
  return WARP_SIZE - 1 - __builtin_clzg(v.x & all_lanes(), WARP_SIZE);
}

#define MOVES(T, ...)                                                                              \
  T OVERLOAD sub_group_broadcast(T x, uint from) { return shuffle(all_lanes(), x, from); }         \
  T OVERLOAD sub_group_shuffle(T x, uint from) { return shuffle(active(), x, from); }              \
  T OVERLOAD sub_group_non_uniform_broadcast(T x, uint from) {                                     \
    return shuffle(active(), x, from);                                                             \
  }                                                                                                \
  T OVERLOAD sub_group_shuffle_xor(T x, uint bits) { return sub_group_shuffle(x, lane() ^ bits); } \
  T OVERLOAD sub_group_shuffle_up(T x, uint by) { return sub_group_shuffle(x, lane() - by); }      \
  T OVERLOAD sub_group_shuffle_down(T x, uint by) { return sub_group_shuffle(x, lane() + by); }    \
  T OVERLOAD sub_group_broadcast_first(T x) { return sub_group_shuffle(x, first_of(active())); }   \
  T OVERLOAD sub_group_clustered_rotate(T x, int by, uint size) {                                  \
    return sub_group_shuffle(x, (lane() & -size) | ((lane() + by) & (size - 1)));                  \
  }                                                                                                \
  T OVERLOAD sub_group_rotate(T x, int by) {                                                       \
    return sub_group_clustered_rotate(x, by, MIN(group_size(), (uint)WARP_SIZE));                  \
  }                                                                                                \
  int OVERLOAD sub_group_non_uniform_all_equal(T x) {                                              \
    return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));                           \
  }

// All lanes are there, so a scan takes five steps.
#define UNIFORM(T, op, identity)                                                                   \
  T OVERLOAD sub_group_scan_inclusive_##op(T x) {                                                  \
    const uint lanes = all_lanes();                                                                \
    for (uint distance = 1; distance < WARP_SIZE; distance *= 2) {                                 \
      const T lower = shuffle(lanes, x, lane() >= distance ? lane() - distance : 0);               \
      x = lane() >= distance ? COMBINE_##op(lower, x) : x;                                         \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  T OVERLOAD sub_group_scan_exclusive_##op(T x) {                                                  \
    x = sub_group_broadcast(sub_group_scan_inclusive_##op(x), MAX(lane(), 1u) - 1);                \
    return lane() == 0 ? (T)(identity) : x;                                                        \
  }                                                                                                \
  T OVERLOAD sub_group_reduce_##op(T x) {                                                          \
    return sub_group_broadcast(sub_group_scan_inclusive_##op(x), lane_count() - 1);                \
  }

// Any lanes may be missing, so each that is there is visited in turn.
#define NON_UNIFORM(T, name, op, identity, operand)                                                \
  static T OVERLOAD fold_##name(T x, uint wanted) {                                                \
    const uint lanes = active();                                                                   \
    T result = identity;                                                                           \
    for (uint rest = lanes; rest != 0; rest &= rest - 1) {                                         \
      const T other = shuffle(lanes, (T)(operand), first_of(rest));                                \
      result = wanted & rest & -rest ? COMBINE_##op(result, other) : result;                       \
    }                                                                                              \
    return result;                                                                                 \
  }                                                                                                \
  T OVERLOAD sub_group_non_uniform_reduce_##name(T x) { return fold_##name(x, -1u); }              \
  T OVERLOAD sub_group_non_uniform_scan_inclusive_##name(T x) {                                    \
    return fold_##name(x, lanes_up_to());                                                          \
  }                                                                                                \
  T OVERLOAD sub_group_non_uniform_scan_exclusive_##name(T x) {                                    \
    return fold_##name(x, lanes_below());                                                          \
  }                                                                                                \
  T OVERLOAD sub_group_clustered_reduce_##name(T x, uint size) {                                   \
    return fold_##name(x, cluster(size));                                                          \
  }

#define VECTOR_BROADCAST(n, T, name)                                                               \
  T##n OVERLOAD name(T##n x, uint from) {                                                          \
    for (int index = 0; index < n; ++index)                                                        \
      x[index] = name(x[index], from);                                                             \
    return x;                                                                                      \
  }
#define VECTOR_MOVES(n, a, b, T)                                                                   \
  VECTOR_BROADCAST(n, T, sub_group_broadcast)                                                      \
  VECTOR_BROADCAST(n, T, sub_group_non_uniform_broadcast)

#define ARITHMETIC(T, Bits, least, greatest)                                                       \
  MOVES(T)                                                                                         \
  EACH_VECTOR(VECTOR_MOVES, T)                                                                     \
  UNIFORM(T, add, 0)                                                                               \
  UNIFORM(T, min, greatest)                                                                        \
  UNIFORM(T, max, least)                                                                           \
  NON_UNIFORM(T, add, add, 0, x)                                                                   \
  NON_UNIFORM(T, mul, mul, 1, x)                                                                   \
  NON_UNIFORM(T, min, min, greatest, x)                                                            \
  NON_UNIFORM(T, max, max, least, x)

#define INTEGER(T, ...)                                                                            \
  ARITHMETIC(T, __VA_ARGS__)                                                                       \
  NON_UNIFORM(T, and, and, (T) - 1, x)                                                             \
  NON_UNIFORM(T, or, or, 0, x)                                                                     \
  NON_UNIFORM(T, xor, xor, 0, x)

EACH_WORD_INTEGER(INTEGER)
EACH_SMALL_INTEGER(INTEGER)
EACH_REAL(ARITHMETIC)
NON_UNIFORM(int, logical_and, and, 1, x != 0)
NON_UNIFORM(int, logical_or, or, 0, x != 0)
NON_UNIFORM(int, logical_xor, xor, 0, x != 0)
