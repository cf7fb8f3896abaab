"""debug=True, opt=False: binary search in a device function, assert, raise, print."""
from numba import cuda, float64, int64


@cuda.jit(device=True, debug=True, opt=False)
def lower_bound(table, key):
    lo, hi = 0, len(table)
    while lo < hi:
        mid = (lo + hi) // 2
        if table[mid] < key:
            lo = mid + 1
        else:
            hi = mid
    return lo

def kernel(table, keys, found):
    i = cuda.grid(1)
    if i < keys.size:
        assert table.size > 0
        if keys[i] != keys[i]:
            raise ValueError("key is NaN")
        at = lower_bound(table, keys[i])
        if at == table.size:
            print("key", i, "is past the end:", keys[i])
        found[i] = at

SIGNATURE = (float64[::1], float64[::1], int64[::1])
OPTIONS = {"debug": True, "opt": False}
