// Constructors, virtual and indirect calls, allocators, the device's number, and printing.
// prints: built 12
// prints: thread 2 says 1.50
// prints: destroyed 12
#include "check.h"

#pragma omp begin declare target
struct Table {
  int *values;
  Table() : values(new int[3]{12, 13, 14}) {
    if (!omp_is_initial_device())
      printf("built %d\n", values[0]);
  }
  ~Table() {
    if (!omp_is_initial_device())
      printf("destroyed %d\n", values[0]);
  }
};
Table table;

struct Shape {
  virtual int corners() const { return omp_get_thread_num(); }
};
struct Square : Shape {
  int corners() const override { return 4 * omp_get_num_threads(); }
};
#pragma omp end declare target

int triple(int x) { return 3 * x; }
#pragma omp declare target enter(triple) indirect

int main() {
  int out[4][4] = {}, devices[3];
#pragma omp target parallel num_threads(4) map(out)
  {
    const int me = omp_get_thread_num();
    Shape shape;
    Square square;
    const Shape *volatile chosen = me % 2 ? &shape : &square;
    out[me][0] = chosen->corners();
    out[me][1] = table.values[me % 3];
    int *heap = (int *)omp_aligned_alloc(256, 40, omp_default_mem_alloc);
    heap[9] = me;
    out[me][2] = heap[9] + (long)heap % 256;
    omp_free(heap, omp_default_mem_alloc);
    out[me][3] = triple(me);
    if (me == 2)
      printf("thread %d says %.2f\n", me, 1.5);
  }
  for (int i = 0; i < 4; ++i)
    CHECK(out[i][0] == (i % 2 ? i : 16) && out[i][1] == 12 + i % 3 && out[i][2] == i &&
          out[i][3] == 3 * i);

#pragma omp target map(from : devices)
  devices[0] = omp_get_device_num(), devices[1] = omp_get_num_devices(),
  devices[2] = omp_get_wtime() >= 0;
  CHECK(devices[0] == 0 && devices[1] == omp_get_num_devices() && devices[2] == 1);
  return verdict();
}
