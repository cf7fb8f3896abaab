// A program makes its checks, and ends with `return verdict();`.
#include <omp.h>
#include <stdio.h>

static int failures;

#define CHECK(condition)                                                                           \
  if (!(condition) && failures++ < 10)                                                             \
  printf("line %d: %s\n", __LINE__, #condition)

static int verdict(void) {
  puts(failures ? "FAIL" : "ok");
  return failures != 0;
}
