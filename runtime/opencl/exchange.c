// A word for each warp of a work-group. OpenCL C allows shared variables only inside kernels.
static __attribute__((address_space(3), loader_uninitialized)) unsigned long __llptx_warp_words[32];

unsigned long *__llptx_opencl_exchange(void) { return (unsigned long *)__llptx_warp_words; }
