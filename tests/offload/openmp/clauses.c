// Less common clauses, wide atomics, and a kernel that is bare.
#include "check.h"

#include <ompx.h>

#pragma omp begin declare target
int read_through(int *pointer) { return *pointer; }
int (*reader)(int *) = read_through;
#pragma omp end declare target

int main(void) {
  int values[10], step = 0, latest = -1;
#pragma omp target parallel for map(values, step, latest) linear(step : 2)                         \
    lastprivate(conditional : latest)
  for (int i = 0; i < 10; ++i) {
    int escapes = i;
    values[i] = step + reader(&escapes);
    step += 2;
    if (i % 4 == 3)
      latest = i;
  }
  CHECK(values[9] == 27 && step == 20 && latest == 7);

  double _Complex sum = 1;
#pragma omp target teams distribute parallel for map(sum) num_teams(2)
  for (int i = 0; i < 70; ++i) {
#pragma omp atomic
    sum += 2.0i;
  }
  CHECK(sum == 1 + 140.0i);

  int total = 0;
#pragma omp target map(total)
  {
    int allocated;
#pragma omp allocate(allocated) allocator(omp_default_mem_alloc)
    allocated = 10;
    omp_set_schedule(omp_sched_guided, 3);
#pragma omp parallel for schedule(runtime) reduction(+ : total) num_threads(7)
    for (int i = 0; i < 100; ++i) {
      omp_sched_t kind;
      int chunk;
      omp_get_schedule(&kind, &chunk);
      total += chunk + (kind == omp_sched_guided);
#pragma omp cancel for if (i > 100)
    }
    total += allocated;
  }
  CHECK(total == 410);

  int grid[2][64];
#pragma omp target teams ompx_bare num_teams(2) thread_limit(64) map(from : grid)
  grid[ompx_block_id_x()][ompx_thread_id_x()] = ompx_block_dim_x() + ompx_thread_id_x();
  CHECK(grid[0][0] == 64 && grid[1][63] == 127);
  return verdict();
}
