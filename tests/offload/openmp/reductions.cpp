// Reductions over teams of odd sizes, more teams than there are records, and in each mode.
#include "check.h"

struct Range {
  short low, high;
  double total;
};

#pragma omp declare reduction(                                                                     \
        widen:Range : omp_out = {omp_in.low < omp_out.low ? omp_in.low : omp_out.low,              \
                                     omp_in.high > omp_out.high ? omp_in.high : omp_out.high,      \
                                     omp_in.total + omp_out.total})                                \
    initializer(omp_priv = {32767, -32768, 0})

// A call that OpenMPOpt cannot see through keeps a kernel generic.
#define STAY_GENERIC printf("%s", "")

int main() {
  const int sizes[] = {1, 2, 31, 33, 70, 128};
  for (int threads : sizes) {
    long sum = 5;
    char bits = 0;
#pragma omp target parallel for num_threads(threads) reduction(+ : sum) reduction(^ : bits)
    for (int i = 0; i < 1001; ++i)
      sum += i, bits ^= i;
    CHECK(sum == 500505 && bits == (char)1000);

    int inner[2] = {};
#pragma omp target map(inner)
    {
      STAY_GENERIC;
      int a = 1, b = 2;
#pragma omp parallel num_threads(threads)
      {
#pragma omp for reduction(+ : a) nowait
        for (int i = 0; i < 100; ++i)
          a += i;
#pragma omp for reduction(max : b) schedule(dynamic)
        for (int i = 0; i < 100; ++i)
          b = i > b ? i : b;
      }
      inner[0] = a, inner[1] = b;
    }
    CHECK(inner[0] == 4951 && inner[1] == 99);
  }

  const int team_counts[] = {1, 5, 45, 1100};
  for (int teams : team_counts) {
    Range range = {7, 7, 0.5};
    int bins[3] = {1, 2, 3};
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(40)                 \
    reduction(widen : range) reduction(+ : bins[0 : 3]) dist_schedule(static, 2)
    for (int i = 0; i < 3000; ++i) {
      range.low = i - 9 < range.low ? i - 9 : range.low;
      range.high = i > range.high ? i : range.high;
      range.total += i;
      bins[i % 3] += 1;
    }
    CHECK(range.low == -9 && range.high == 2999 && range.total == 4498500.5);
    CHECK(bins[0] == 1001 && bins[1] == 1002 && bins[2] == 1003);

    int serial = 1, nested = 2, generic = 3;
#pragma omp target teams distribute num_teams(teams) thread_limit(8) reduction(+ : serial)
    for (int i = 0; i < 1200; ++i)
      serial += 2;
#pragma omp target teams distribute num_teams(teams) thread_limit(8) reduction(+ : nested)
    for (int i = 0; i < 50; ++i) {
#pragma omp parallel for reduction(+ : nested)
      for (int j = 0; j < 10; ++j)
        nested += j;
    }
#pragma omp target teams num_teams(teams) thread_limit(8) reduction(+ : generic)
    {
      STAY_GENERIC;
#pragma omp parallel reduction(+ : generic)
      generic += omp_get_thread_num() == omp_get_num_threads() - 1;
    }
    CHECK(serial == 2401 && nested == 2252 && generic == 3 + teams);
  }
  return verdict();
}
