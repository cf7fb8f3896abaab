// A target for the linker's `--wrap`, which keeps one binary's heap off huge pages. mimalloc's own
// option would turn them off for the whole process. Without that flag, nothing here is linked.
#include <sys/mman.h>

extern "C" {

int __real_madvise(void *start, size_t size, int advice);

int __wrap_madvise(void *start, size_t size, int advice) {
  return __real_madvise(start, size, advice == MADV_HUGEPAGE ? MADV_NOHUGEPAGE : advice);
}
}
