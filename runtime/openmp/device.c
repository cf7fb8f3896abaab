// The device: its number, clock and output, and the grid as `ompx_bare` kernels see it.
#include "barrier.h"

struct translation {
  void *on_host, *on_device;
};

// libomptarget fills this in when it loads the image, and insists on the size.
extern const struct {
  uint32_t debug_kind, device_count, device_number, dynamic_shared_bytes;
  uint64_t clock_frequency;
  // For `declare target indirect`, in the order of the host's addresses.
  const struct translation *functions;
  uint64_t function_count;
  uint64_t parallelism;
} __attribute__((address_space(4))) __omp_rtl_device_environment;

int omp_is_initial_device(void) { return false; }
int omp_get_num_devices(void) { return __omp_rtl_device_environment.device_count; }
int omp_get_initial_device(void) { return omp_get_num_devices(); }
int omp_get_device_num(void) { return __omp_rtl_device_environment.device_number; }
int omp_get_default_device(void) { return omp_get_device_num(); }

void *__llvm_omp_indirect_call_lookup(void *function) {
  const struct translation *table = __omp_rtl_device_environment.functions;
  for (uint64_t low = 0, high = __omp_rtl_device_environment.function_count; low < high;) {
    const uint64_t middle = (low + high) / 2;
    if (table[middle].on_host == function)
      return table[middle].on_device;
    if ((uintptr_t)table[middle].on_host < (uintptr_t)function)
      low = middle + 1;
    else
      high = middle;
  }
  return function;
}

double omp_get_wtick(void) { return 1e-9; }

double omp_get_wtime(void) {
  uint64_t nanoseconds;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds * omp_get_wtick();
}

int __llvm_omp_vprintf(const char *format, void *arguments, uint32_t) {
  return vprintf(format, arguments);
}

void __llptx_omp_fail(const char *reason) {
  vprintf("OpenMP error: %s\n", &reason);
  __builtin_trap();
}

void __kmpc_error(void *, int severity, const char *message) {
  enum { WARNING = 1 };
  message = message ?: "an `error` directive was reached";
  if (severity != WARNING)
    __llptx_omp_fail(message);
  vprintf("OpenMP warning: %s\n", &message);
}

extern IN_SHARED char __llptx_dynamic_shared[] __attribute__((aligned(16)));
void *llvm_omp_target_dynamic_shared_alloc(void) { return (void *)__llptx_dynamic_shared; }

#define BY_DIMENSION(name, register)                                                               \
  int ompx_##name(int dimension) {                                                                 \
    return dimension == 0   ? __nvvm_read_ptx_sreg_##register##_x()                                \
           : dimension == 1 ? __nvvm_read_ptx_sreg_##register##_y()                                \
                            : __nvvm_read_ptx_sreg_##register##_z();                               \
  }
BY_DIMENSION(thread_id, tid)
BY_DIMENSION(block_dim, ntid)
BY_DIMENSION(block_id, ctaid)
BY_DIMENSION(grid_dim, nctaid)

void ompx_sync_block(int) { block_barrier(); }
void ompx_sync_block_acq_rel(void) { block_barrier(); }
void ompx_sync_block_divergent(int) { block_barrier(); }
