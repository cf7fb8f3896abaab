"""Histogram in dynamic shared memory with many kinds of atomics and a fence."""
from numba import cuda, float32, int64, uint32


def kernel(x, lo, hi, bins, sums, extrema, flags, first, ticket):
    local = cuda.shared.array(0, uint32)
    for b in range(cuda.threadIdx.x, bins.size, cuda.blockDim.x):
        local[b] = 0
    cuda.syncthreads()
    for i in range(cuda.grid(1), x.size, cuda.gridsize(1)):
        v = x[i]
        cuda.atomic.nanmin(extrema, 0, v)
        cuda.atomic.max(extrema, 1, v)
        if lo <= v < hi:
            b = int((v - lo) / (hi - lo) * bins.size)
            cuda.atomic.add(local, b, 1)
            cuda.atomic.add(sums, b, v)
            cuda.atomic.or_(flags, b >> 5, 1 << (b & 31))
            cuda.atomic.cas(first, b, -1, i)
        else:
            cuda.atomic.sub(extrema, 2, v)
    cuda.syncthreads()
    for b in range(cuda.threadIdx.x, bins.size, cuda.blockDim.x):
        cuda.atomic.add(bins, b, local[b])
    cuda.threadfence()
    if cuda.threadIdx.x == 0 and cuda.atomic.inc(ticket, 0, cuda.gridDim.x) == cuda.gridDim.x - 1:
        cuda.atomic.exch(ticket, 1, 1)

SIGNATURE = (float32[::1], float32, float32, uint32[::1], float32[::1], float32[::1],
             uint32[::1], int64[::1], uint32[::1])
