/* Stands in for libcudart and libamdhip64, and prints each call. Modules count from 1. */
#include <stdint.h>
#include <stdio.h>

struct wrapper {
  uint32_t magic, version;
  const char *image;
};

static long modules;
static void **slots[8];
static char managed_memory[64];

static long add(const struct wrapper *it, int alignment) {
  printf("module %ld %x aligned=%d\n", ++modules, it->magic, (uintptr_t)it->image % alignment == 0);
  return modules;
}

static void function(long module, const char *name) { printf("kernel %ld %s\n", module, name); }

static void variable(long module, const char *name, size_t size, int constant) {
  printf("variable %ld %s %zu constant=%d\n", module, name, size, constant);
}

static void managed(long module, void **slot, const char *name, size_t size) {
  slots[module] = slot;
  printf("managed %ld %s %zu\n", module, name, size);
}

long __cudaRegisterFatBinary(struct wrapper *it) { return add(it, 8); }
long __hipRegisterFatBinary(struct wrapper *it) { return add(it, 4096); }
void __cudaRegisterFatBinaryEnd(long module) { printf("end %ld\n", module); }
void __cudaUnregisterFatBinary(long module) { printf("remove %ld\n", module); }
void __hipUnregisterFatBinary(long module) { printf("remove %ld\n", module); }
void __cudaRegisterFunction(long m, void *host, char *device, char *name) { function(m, name); }
void __hipRegisterFunction(long m, void *host, char *device, char *name) { function(m, name); }

void __cudaRegisterVar(long module, void *host, char *device, char *name, int external, size_t size,
                       int constant) {
  variable(module, name, size, constant);
}

void __hipRegisterVar(long module, void *host, char *device, char *name, int external, size_t size,
                      int constant) {
  variable(module, name, size, constant);
}

/* As crt/host_runtime.h declares it. */
void __cudaRegisterManagedVar(long module, void **slot, char *device, char *name, int external,
                              size_t size, int constant, int global) {
  managed(module, slot, name, external || constant || global ? 0 : size);
}

void __hipRegisterManagedVar(long module, void **slot, void *first_value, char *name, size_t size) {
  managed(module, slot, name, size);
  *slot = managed_memory;
}

char __cudaInitModule(long module) {
  *slots[module] = managed_memory;
  return 1;
}
