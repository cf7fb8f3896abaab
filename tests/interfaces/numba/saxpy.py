"""Trivial elementwise kernel on contiguous float32 arrays."""
from numba import cuda, float32


def kernel(a, x, y, out):
    i = cuda.grid(1)
    if i < out.size:
        out[i] = a * x[i] + y[i]

SIGNATURE = (float32, float32[::1], float32[::1], float32[::1])
