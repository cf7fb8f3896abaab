// Every schedule runs each iteration once, on each type of counter, and finds the last.
#include "check.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

#define LOOP(...)                                                                                  \
  {                                                                                                \
    int visits[MOST] = {};                                                                         \
    T last = 0;                                                                                    \
    PRAGMA(omp target __VA_ARGS__ map(tofrom : visits, last) lastprivate(last))                    \
    for (T i = first; i < first + 3 * count; i += 3) {                                             \
      PRAGMA(omp atomic)                                                                           \
      visits[(i - first) / 3] += 1;                                                                \
      last = i;                                                                                    \
    }                                                                                              \
    for (int i = 0; i < MOST; ++i)                                                                 \
      CHECK(visits[i] == (i < (int)count));                                                        \
    CHECK(last == first + 3 * (count - 1));                                                        \
  }

enum { MOST = 300 };

template <typename T> void try_schedules(T first, T count) {
  LOOP(teams distribute parallel for)
  LOOP(teams distribute parallel for num_teams(3) dist_schedule(static, 50) schedule(static, 7))
  LOOP(teams distribute parallel for num_teams(4) dist_schedule(static) schedule(dynamic, 3))
  LOOP(parallel for num_threads(37) schedule(static))
  LOOP(parallel for schedule(static, 1 << 30))
  LOOP(parallel for num_threads(5) schedule(guided, 2))
}

template <typename T> void try_the_rest(T first, T count) {
  LOOP(teams distribute num_teams(7))
  LOOP(teams distribute parallel for simd thread_limit(16) schedule(simd : static, 4))
  LOOP(parallel for schedule(runtime))
  LOOP(parallel for schedule(auto))
  LOOP(parallel for schedule(nonmonotonic : dynamic))
  LOOP(parallel for if (parallel : count < 10) schedule(dynamic))
}

int main() {
  const int counts[] = {1, 33, 299};
  for (int count : counts) {
    try_schedules<int>(-40, count);
    try_schedules<unsigned>(0xf0000000, count);
    try_schedules<long>(-(1l << 40), count);
    try_schedules<unsigned long>(1ul << 63, count);
    try_the_rest<int>(5, count);
  }
  return verdict();
}
