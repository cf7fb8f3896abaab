// Tasks: recursive, dependent, untied, final, with destructors, in loops and with reductions.
#include "check.h"

#pragma omp begin declare target
int fibonacci(int n) {
  if (n < 2)
    return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n > 4)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

struct Counted {
  int *alive;
  Counted(int *alive) : alive(alive) { ++*alive; }
  Counted(const Counted &other) : Counted(other.alive) {}
  ~Counted() { --*alive; }
};
#pragma omp end declare target

int main() {
  int out[9] = {}, squares[50];
#pragma omp target parallel num_threads(4) map(out, squares)
#pragma omp single
  {
    out[0] = fibonacci(8);
#pragma omp task depend(out : out[1])
    out[1] = 3;
#pragma omp task depend(inout : out[1]) untied
    {
      out[1] *= 5;
#pragma omp taskyield
      out[1] += 1;
    }
#pragma omp task final(true)
    out[2] = omp_in_final();
#pragma omp taskwait
    out[2] += 10 * omp_in_final();
    {
      Counted counted(&out[3]);
#pragma omp task firstprivate(counted)
      out[4] = *counted.alive;
#pragma omp taskwait
    }
    int last = 0, fresh = 1, sum = 0;
#pragma omp taskloop num_tasks(7) lastprivate(last) firstprivate(fresh)
    for (int i = 0; i < 50; ++i) {
      squares[i] = i * i, last = i;
#pragma omp atomic
      out[5] += fresh;
      fresh = 0;
    }
#pragma omp taskloop grainsize(4) reduction(+ : sum)
    for (int i = 0; i < 50; ++i)
      sum += i;
#pragma omp taskgroup task_reduction(+ : sum)
    {
#pragma omp task in_reduction(+ : sum)
      sum += 1000;
    }
    out[6] = last, out[7] = sum;
  }
  const int expected[] = {21, 16, 1, 0, 2, 7, 49, 2225};
  for (int i = 0; i < 8; ++i)
    CHECK(out[i] == expected[i]);
  for (int i = 0; i < 50; ++i)
    CHECK(squares[i] == i * i);
  return verdict();
}
