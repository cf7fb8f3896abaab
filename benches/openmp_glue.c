// What llptx writes into an OpenMP module itself. With this, stock LLVM can use llptx's runtime.
#include "../runtime/openmp/state.h"

enum { MOST_THREADS = 128 };
static SHARED struct thread threads[MOST_THREADS];

struct thread *__llptx_omp_thread(void) { return (struct thread *)&threads[thread_in_block()]; }

int __llptx_omp_start_spmd(enum mode, struct launch *);
int __llptx_omp_start_generic(enum mode, struct launch *);
bool __llptx_omp_fork(struct region *, int, int, int, void *, void **, size_t);
void __llptx_omp_join(struct region *, size_t);

int __kmpc_target_init(const char *environment, struct launch *launch) {
  const enum mode mode = environment[2];
  *self = (struct thread){};
  return mode == GENERIC ? __llptx_omp_start_generic(mode, launch)
                         : __llptx_omp_start_spmd(mode, launch);
}

#define FIRST_0
#define FIRST_1(each) FIRST_0, each(0)
#define FIRST_2(each) FIRST_1(each), each(1)
#define FIRST_3(each) FIRST_2(each), each(2)
#define FIRST_4(each) FIRST_3(each), each(3)
#define FIRST_5(each) FIRST_4(each), each(4)
#define FIRST_6(each) FIRST_5(each), each(5)
#define FIRST_7(each) FIRST_6(each), each(6)
#define FIRST_8(each) FIRST_7(each), each(7)
#define TYPE(index) void *
#define VALUE(index) list[index]
#define CALL(n)                                                                                    \
  case n:                                                                                          \
    ((void (*)(int *, int *FIRST_##n(TYPE)))body)(&thread, &zero FIRST_##n(VALUE));                \
    break;

[[clang::always_inline]] void __kmpc_parallel_60(void *, int, int condition, int wanted, int,
                                                 void *body, void *wrapper, void **list,
                                                 size_t count, int is_strict) {
  struct region outer;
  if (__llptx_omp_fork(&outer, condition, wanted, is_strict, wrapper, list, count)) {
    int thread = thread_number(), zero = 0;
    switch (count) {
      CALL(1) CALL(2) CALL(3) CALL(4) CALL(5) CALL(6) CALL(7) CALL(8);
    default:
      __builtin_trap();
    }
  }
  __llptx_omp_join(&outer, count);
}
