"""Decides whether two buffers agree, by the simulator's rules with more room for floats."""

import math
import struct

from plans import Buffer

CODES = {"i8": "b", "u8": "B", "i16": "h", "u16": "H", "i32": "i", "u32": "I", "i64": "q"}
CODES |= {"u64": "Q", "f16": "e", "f32": "f", "f64": "d"}

# A GPU contracts, approximates and orders sums as it likes, so no float is compared exactly.
LEAST_TOLERANCE = {"f16": 4e-3, "bf16": 3e-2, "f32": 1e-4, "f64": 1e-10}


def numbers(element: str, data: bytes) -> list[float]:
    if element == "bf16":
        widened = b"".join(b"\0\0" + data[at : at + 2] for at in range(0, len(data), 2))
        return numbers("f32", widened)
    return [value for (value,) in struct.iter_unpack("<" + CODES[element], data)]


def agree(buffer: Buffer, a: float, b: float) -> bool:
    if buffer["element"] not in LEAST_TOLERANCE:
        return abs(a - b) <= buffer["tolerance"]
    tolerance = max(buffer["tolerance"], LEAST_TOLERANCE[buffer["element"]])
    both_nan = math.isnan(a) and math.isnan(b)
    return both_nan or math.isclose(a, b, rel_tol=tolerance, abs_tol=tolerance)


def difference(buffer: Buffer, found: bytes, wanted: bytes) -> str | None:
    """Describes how the contents differ, if they do."""
    if found == wanted or buffer["compare"] == "never":
        return None
    first, second = (numbers(buffer["element"], data) for data in (found, wanted))
    if buffer["compare"] == "sorted":
        first, second = sorted(first), sorted(second)
    pairs = enumerate(zip(first, second, strict=True))
    wrong = [f"[{at}] is {a}, not {b}" for at, (a, b) in pairs if not agree(buffer, a, b)]
    if len(wrong) <= buffer["outliers"]:
        return None
    return f"`{buffer['name']}` differs in {len(wrong)} of {len(first)} elements: {wrong[0]}"
