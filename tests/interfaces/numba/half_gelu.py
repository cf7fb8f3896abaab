"""float16 bias + activation through the half-precision operators and intrinsics."""
from numba import cuda
from numba.cuda.types import float16


def kernel(x, scale, bias, out):
    col, row = cuda.grid(2)
    if row < x.shape[0] and col < x.shape[1]:
        v = cuda.fp16.hfma(x[row, col], scale[col], bias[col])
        gate = float16(1) / (float16(1) + cuda.fp16.hexp(-v * float16(1.702)))
        out[row, col] = v * gate if v > float16(-8) else float16(0)

SIGNATURE = (float16[:, ::1], float16[::1], float16[::1], float16[:, ::1])
