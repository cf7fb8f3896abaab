/* Launches `step` through the object and through the fatbin. Prints what libcudart answers. */
#include "first.h"
#include <cuda_runtime_api.h>
#include <stdio.h>

static cudaError_t launch(const void *kernel) {
  const dim3 one = {1, 1, 1};
  const cudaError_t status = cudaLaunchKernel(kernel, one, one, NULL, 0, NULL);
  return status ? status : cudaDeviceSynchronize();
}

int main(void) {
  int value = 5, from_fatbin = 0;
  cudaError_t status = cudaMemcpyToSymbol(first_stride, &value, 4, 0, cudaMemcpyHostToDevice);
  status = status ? status : launch(first_step);
  if (status)
    return printf("%s\n", cudaGetErrorName(status)), 0;
  cudaMemcpyFromSymbol(&value, first_total, 4, 0, cudaMemcpyDeviceToHost);

  cudaLibrary_t library;
  cudaKernel_t kernel;
  void *total;
  if (cudaLibraryLoadFromFile(&library, "first.fatbin", NULL, NULL, 0, NULL, NULL, 0) ||
      cudaLibraryGetKernel(&kernel, library, "step") || launch(kernel) ||
      cudaLibraryGetGlobal(&total, NULL, library, "total") ||
      cudaMemcpy(&from_fatbin, total, 4, cudaMemcpyDeviceToHost))
    return 1;
  printf("%d %d %d\n", value, *(int *)first_both(), from_fatbin);
}
