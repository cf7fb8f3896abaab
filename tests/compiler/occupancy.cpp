// NVIDIA's occupancy calculator. Each line of input has a compute capability, then a block's
// threads, registers, shared bytes and barriers. The answer is blocks and limiting factors.
#include <cstdio>
#include <cuda_occupancy.h>

int main() {
  for (int sm, threads, registers, shared, barriers;
       scanf("%d %d %d %d %d", &sm, &threads, &registers, &shared, &barriers) == 5;) {
    // The limits that the driver would report, as CCCL's `cuda::arch_traits` lists them.
    const bool isLarge = sm < 75 || sm == 80 || sm == 90 || sm == 100 || sm == 103;
    const int kibibytes = sm == 52 || sm == 61 || sm == 70 || sm == 72 ? 96
                          : sm < 80                                    ? 64
                          : sm == 80 || sm == 87                       ? 164
                          : sm >= 90 && sm < 120                       ? 228
                                                                       : 100;
    cudaOccDeviceProp gpu;
    gpu.computeMajor = sm / 10;
    gpu.computeMinor = sm % 10;
    gpu.maxThreadsPerBlock = 1024;
    gpu.maxThreadsPerMultiprocessor = isLarge ? 2048 : sm == 75 ? 1024 : 1536;
    gpu.regsPerBlock = sm == 53 || sm == 62 ? 32768 : 65536;
    gpu.regsPerMultiprocessor = 65536;
    gpu.warpSize = 32;
    gpu.numSms = 1;
    gpu.sharedMemPerBlock = 48 << 10;
    gpu.sharedMemPerMultiprocessor = kibibytes << 10;
    gpu.reservedSharedMemPerBlock = sm >= 80 ? 1024 : 0;
    gpu.sharedMemPerBlockOptin = gpu.sharedMemPerMultiprocessor - gpu.reservedSharedMemPerBlock;

    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = registers;
    kernel.numBlockBarriers = barriers;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = shared;
    cudaOccDeviceState state;
    cudaOccResult result;
    if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, threads, shared))
      return 1;
    printf("%d %u\n", result.activeBlocksPerMultiprocessor, result.limitingFactors);
  }
}
