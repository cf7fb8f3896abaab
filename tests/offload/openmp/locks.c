// Locks, critical regions, barriers in a short team, sections, `ordered` and atomics.
#include "check.h"

int main(void) {
  int locked = 0, nested = 0, named = 0, tried = 0, parts[3] = {0}, ring[45], order[90], next = 0;
  float most = 0;
#pragma omp target map(locked, nested, named, tried, parts, ring, order, next, most)
  {
    omp_lock_t lock;
    omp_nest_lock_t nest;
    omp_init_lock(&lock);
    omp_init_nest_lock(&nest);
    int values[45];
#pragma omp parallel num_threads(45)
    {
      const int me = omp_get_thread_num();
      omp_set_lock(&lock);
      locked += 1;
      tried += omp_test_lock(&lock);
      omp_unset_lock(&lock);

      omp_set_nest_lock(&nest);
      nested += omp_test_nest_lock(&nest);
      omp_unset_nest_lock(&nest);
      omp_unset_nest_lock(&nest);
#pragma omp critical(outer)
#pragma omp critical(inner) hint(omp_sync_hint_contended)
      named += me;
#pragma omp atomic compare
      most = most < me ? me : most;

      values[me] = me;
#pragma omp flush
#pragma omp barrier
      ring[me] = values[(me + 1) % 45];
#pragma omp sections
      {
        parts[0] += 1;
#pragma omp section
        parts[1] += 2;
      }
#pragma omp masked filter(44)
      parts[2] += me;
#pragma omp for ordered schedule(dynamic, 2)
      for (int i = 0; i < 90; ++i) {
        if (i % 3 != 1) {
#pragma omp ordered
          order[next++] = i;
        }
      }
    }
    omp_destroy_lock(&lock);
    omp_destroy_nest_lock(&nest);
  }
  CHECK(locked == 45 && tried == 0 && nested == 90 && named == 990 && most == 44);
  CHECK(parts[0] == 1 && parts[1] == 2 && parts[2] == 44 && next == 60);
  for (int i = 0; i < 45; ++i)
    CHECK(ring[i] == (i + 1) % 45);
  for (int i = 0; i < 60; ++i)
    CHECK(order[i] == i / 2 * 3 + i % 2 * 2);
  return verdict();
}
