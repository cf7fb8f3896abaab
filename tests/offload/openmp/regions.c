// Parallel regions: nested, in functions that stay calls, with many and with large shared locals.
#include "check.h"

#pragma omp begin declare target
__attribute__((noinline)) int place(void) { return 1000 * omp_get_level() + omp_get_thread_num(); }

__attribute__((noinline)) void fill(int *out, int count) {
  int base = 7;
#pragma omp parallel for
  for (int i = 0; i < count; ++i)
    out[i] = base + i;
}

int depth(int levels) {
  int found = omp_get_level();
  if (levels > 0) {
#pragma omp parallel num_threads(2) shared(found)
#pragma omp master
    found = depth(levels - 1);
  }
  return found;
}
#pragma omp end declare target

#define TEN(apply, tens)                                                                           \
  apply(tens##0) apply(tens##1) apply(tens##2) apply(tens##3) apply(tens##4) apply(tens##5)        \
      apply(tens##6) apply(tens##7) apply(tens##8) apply(tens##9)
#define FORTY(apply) TEN(apply, 1) TEN(apply, 2) TEN(apply, 3) TEN(apply, 4)
#define DECLARE(n) int v##n = n + zero;
#define ADD(n) +v##n

int main(void) {
  int seen[40][8] = {0};
#pragma omp target map(seen)
#pragma omp parallel num_threads(40)
  {
    int *mine = seen[omp_get_thread_num()];
    mine[0] = place(), mine[1] = omp_get_num_threads();
#pragma omp parallel
    {
      mine[2] = place(), mine[3] = omp_get_num_threads(), mine[4] = omp_get_active_level();
      mine[5] = omp_get_ancestor_thread_num(1), mine[6] = omp_get_team_size(1);
    }
    mine[7] = omp_in_parallel() + omp_get_team_size(2);
  }
  for (int i = 0; i < 40; ++i) {
    const int expected[] = {1000 + i, 40, 2000, 1, 1, i, 40, 0};
    for (int k = 0; k < 8; ++k)
      CHECK(seen[i][k] == expected[k]);
  }

  int rows[3][200], levels = 0, threads[3] = {0};
#pragma omp target teams distribute map(from : rows)
  for (int row = 0; row < 3; ++row)
    fill(rows[row], 200);
  for (int i = 0; i < 600; ++i)
    CHECK(rows[i / 200][i % 200] == 7 + i % 200);

#pragma omp target map(levels, threads)
  {
    levels = depth(3);
    omp_set_num_threads(3);
#pragma omp parallel
#pragma omp atomic
    threads[0] += omp_get_max_threads();
#pragma omp parallel if (levels == 0)
#pragma omp atomic
    threads[1] += 1 + omp_in_parallel();
    threads[2] = omp_get_num_threads() + omp_get_level();
  }
  CHECK(levels == 3 && threads[0] == 9 && threads[1] == 1 && threads[2] == 1);

  int zero = 0, total = 0, large = 0;
#pragma omp target map(total, large)
  {
    FORTY(DECLARE)
    int table[10000];
#pragma omp parallel for
    for (int i = 0; i < 200; ++i)
      table[50 * i] = i FORTY(ADD);
    total = table[0], large = table[9950];
  }
  CHECK(total == 1180 && large == 1379);
  return verdict();
}
