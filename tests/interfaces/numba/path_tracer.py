"""Large: path tracer with record arrays, tuples, a dozen device functions and the RNG."""
import math

import numpy as np
from numba import cuda, float32, from_dtype, int32
from numba.cuda.random import xoroshiro128p_type
from numba.cuda.random import xoroshiro128p_uniform_float32 as uniform

SPHERE = np.dtype([("centre", "f4", 3), ("radius", "f4"), ("colour", "f4", 3),
                   ("glow", "f4"), ("kind", "i1"), ("index", "f4")], align=True)
ZERO, ONE, TWO = np.float32(0), np.float32(1), np.float32(2)
device = cuda.jit(device=True)

@device
def add(a, b): return a[0] + b[0], a[1] + b[1], a[2] + b[2]
@device
def sub(a, b): return a[0] - b[0], a[1] - b[1], a[2] - b[2]
@device
def mul(a, b): return a[0] * b[0], a[1] * b[1], a[2] * b[2]
@device
def scale(a, s): return a[0] * s, a[1] * s, a[2] * s
@device
def dot(a, b): return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
@device
def cross(a, b):
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
@device
def unit(a): return scale(a, ONE / math.sqrt(dot(a, a)))
@device
def triple(v): return v[0], v[1], v[2]

@device
def nearest(scene, origin, way):
    best, which = float32(1e30), -1
    for k in range(scene.size):
        to = sub(triple(scene[k].centre), origin)
        b = dot(to, way)
        disc = b * b - dot(to, to) + scene[k].radius * scene[k].radius
        if disc > 0:
            root = math.sqrt(disc)
            for t in (b - root, b + root):
                if float32(1e-3) < t < best:
                    best, which = t, k
    return best, which

@device
def diffuse(normal, states, t):
    angle, r2 = float32(2 * math.pi) * uniform(states, t), uniform(states, t)
    u = unit(cross((ZERO, ONE, ZERO) if abs(normal[0]) > 0.1 else (ONE, ZERO, ZERO), normal))
    v = cross(normal, u)
    flat = add(scale(u, math.cos(angle)), scale(v, math.sin(angle)))
    return unit(add(scale(flat, math.sqrt(r2)), scale(normal, math.sqrt(ONE - r2))))

@device
def reflect(way, normal): return sub(way, scale(normal, TWO * dot(way, normal)))

@device
def refract(way, normal, ratio, states, t):
    c = -dot(way, normal)
    k = ONE - ratio * ratio * (ONE - c * c)
    r0 = ((ONE - ratio) / (ONE + ratio)) ** 2
    if k < 0 or uniform(states, t) < r0 + (ONE - r0) * (ONE - c) ** 5:
        return reflect(way, normal)
    return unit(add(scale(way, ratio), scale(normal, ratio * c - math.sqrt(k))))

@device
def radiance(scene, origin, way, states, t):
    light, weight = (ZERO, ZERO, ZERO), (ONE, ONE, ONE)
    for depth in range(12):
        distance, k = nearest(scene, origin, way)
        if k < 0:
            break
        hit = scene[k]
        origin = add(origin, scale(way, distance))
        normal = unit(sub(origin, triple(hit.centre)))
        inside = dot(normal, way) > 0
        if inside:
            normal = scale(normal, -ONE)
        weight = mul(weight, triple(hit.colour))
        light = add(light, scale(weight, hit.glow))
        if depth > 3:
            keep = max(weight[0], weight[1], weight[2])
            if uniform(states, t) > keep:
                break
            weight = scale(weight, ONE / keep)
        if hit.kind == 0:
            way = diffuse(normal, states, t)
        elif hit.kind == 1:
            way = reflect(way, normal)
        else:
            way = refract(way, normal, hit.index if inside else ONE / hit.index, states, t)
    return light

def kernel(scene, states, samples, image):
    x, y = cuda.grid(2)
    height, width, _ = image.shape
    if x >= width or y >= height:
        return
    t = y * width + x
    total = (ZERO, ZERO, ZERO)
    for _ in range(samples):
        px = float32((x + uniform(states, t) - width / 2) / height)
        py = float32((y + uniform(states, t) - height / 2) / height)
        total = add(total, radiance(scene, (ZERO, ONE, ZERO), unit((px, -py, ONE)), states, t))
    for c, v in enumerate(total):
        image[y, x, c] = min(v / samples, 1.0) ** (1 / 2.2)

SIGNATURE = (from_dtype(SPHERE)[::1], xoroshiro128p_type[::1], int32, float32[:, :, ::1])
