"""complex128 Newton iteration with cmath; numba adds its own support modules."""
import cmath

from numba import complex128, cuda, float64, int32


def kernel(origin, step, limit, counts, phase):
    x, y = cuda.grid(2)
    if y >= counts.shape[0] or x >= counts.shape[1]:
        return
    z = origin + complex(x * step, y * step)
    n = 0
    while n < limit:
        dz = (z ** 3 - cmath.exp(z)) / (3 * z * z - cmath.exp(z))
        z -= dz
        n += 1
        if abs(dz) < 1e-9:
            break
    counts[y, x] = n
    phase[y, x] = cmath.phase(cmath.sqrt(z) + cmath.log(z))

SIGNATURE = (complex128, float64, int32, int32[:, ::1], float64[:, ::1])
