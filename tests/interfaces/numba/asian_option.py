"""Monte Carlo Asian option with the xoroshiro128+ generator, fastmath."""
import math

from numba import cuda, float32, int32
from numba.cuda.random import xoroshiro128p_normal_float32, xoroshiro128p_type


def kernel(states, spot, strike, rate, vol, steps, paths, out):
    t = cuda.grid(1)
    if t >= out.size:
        return
    dt = float32(1) / float32(steps)
    drift, shock = (rate - float32(0.5) * vol * vol) * dt, vol * math.sqrt(dt)
    total = float32(0)
    for _ in range(paths):
        s, mean = spot, float32(0)
        for _ in range(steps):
            s *= math.exp(drift + shock * xoroshiro128p_normal_float32(states, t))
            mean += s * dt
        total += max(mean - strike, float32(0))
    out[t] = math.exp(-rate) * total / float32(paths)

SIGNATURE = (xoroshiro128p_type[::1], float32, float32, float32, float32, int32, int32, float32[::1])
OPTIONS = {"fastmath": True}
