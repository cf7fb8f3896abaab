// The serial code of kernels that OpenMPOpt makes SPMD takes effect once, and in order.
#include "check.h"

int main(void) {
  int counters[4] = {0, 10, 20, 30}, out[4][100] = {0};
#pragma omp target teams num_teams(4) map(counters, out)
  {
    const int team = omp_get_team_num();
    for (int round = 0; round < 3; ++round) {
      const int before = counters[team];
      counters[team] = before + 1;
#pragma omp parallel for firstprivate(before)
      for (int i = 0; i < 100; ++i)
        out[team][i] += before;
    }
  }
  for (int i = 0; i < 400; ++i)
    CHECK(counters[i / 100] == i / 100 * 10 + 3 && out[i / 100][i % 100] == i / 100 * 30 + 3);

  int once = 0, grid[6][7];
#pragma omp target map(once)
  once += 1 + omp_is_initial_device();
#pragma omp target teams loop collapse(2) map(from : grid)
  for (int i = 0; i < 6; ++i)
    for (int j = 0; j < 7; ++j)
      grid[i][j] = 7 * i + j;
  CHECK(once == 1);
  for (int i = 0; i < 42; ++i)
    CHECK(grid[i / 7][i % 7] == i);
  return verdict();
}
