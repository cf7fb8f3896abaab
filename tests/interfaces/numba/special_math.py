"""Math-heavy float64 kernel: about twenty libdevice functions."""
import math

from numba import cuda, float64


def kernel(x, y, out):
    i = cuda.grid(1)
    if i >= x.size:
        return
    a, b = x[i], y[i]
    h = math.sin(a / 2) ** 2 + math.cos(a) * math.cos(b) * math.sin(b / 2) ** 2
    out[i, 0] = 2 * math.atan2(math.sqrt(h), math.sqrt(1 - h))
    out[i, 1] = math.exp(math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b))
    out[i, 2] = 0.5 * math.erfc(-a / math.sqrt(2.0)) + math.erf(b)
    out[i, 3] = math.log1p(math.expm1(a) ** b) + math.tanh(b)
    out[i, 4] = math.hypot(a, b) % 3.0 + a // b + math.gamma(b)
    mantissa, exponent = math.frexp(a)
    out[i, 5] = math.ldexp(mantissa, exponent // 2) + math.asinh(a) + math.tan(b)
    out[i, 6] = round(a, 3) if math.isfinite(a) else math.copysign(math.floor(b), a)

SIGNATURE = (float64[::1], float64[::1], float64[:, ::1])
