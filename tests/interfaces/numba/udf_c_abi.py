"""No kernel: a user-defined function with the C ABI, as data-frame libraries compile them."""
import math

from numba import float64, int64


def kernel(price, quantity):
    if quantity % 12 == 0:
        price *= 0.9
    return math.log1p(price * quantity) if quantity > 0 else math.nan

SIGNATURE = float64(float64, int64)
OPTIONS = {"device": True, "abi": "c"}
