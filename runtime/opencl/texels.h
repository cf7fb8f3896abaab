// Single texels of an image, through its texture and surface objects.
#pragma once

#include "common.h"

// What an image argument points to. docs/opencl.md describes how a host makes one.
struct image {
  ulong texture;
  // For an image that is a buffer, which no surface can be, the buffer's address.
  ulong surface;
  int width, height, depth, layers;
  int channel_type, channel_order;
};

typedef const global struct image *image_t;
#define IMAGE(image) BITS_AS(image_t, image)
// Nothing writes a descriptor while a kernel runs.
#define FIELD(image, name) __nvvm_ldg_i((const int *)&(image)->name)
#define OBJECT(image, name) __nvvm_ldg_ul((const ulong *)&(image)->name)

enum geometry { BUFFER, LINE, LINES, PLANE, PLANES, VOLUME };

// A texel is at `x`, `y` and `z` of layer `w`. Its channels are four words, whatever their type.
#define FETCH_AS(type, shape, coordinates, ...)                                                    \
  __asm__("tex." shape ".v4." type coordinates ";"                                                 \
          : "=r"(r), "=r"(g), "=r"(b), "=r"(a)                                                     \
          : "l"(OBJECT(image, texture)), __VA_ARGS__)
#define INTO " {%0, %1, %2, %3}, [%4, "

#define FETCH(name, type)                                                                          \
  static inline uint4 name(image_t image, enum geometry geometry, int4 at) {                       \
    const float x = at.x + 0.5f, y = at.y + 0.5f, z = at.z + 0.5f;                                 \
    uint r, g, b, a;                                                                               \
    if (geometry == BUFFER)                                                                        \
      FETCH_AS(type, "1d", ".s32" INTO "{%5}]", "r"(at.x));                                        \
    else if (geometry == LINE)                                                                     \
      FETCH_AS(type, "1d", ".f32" INTO "{%5}]", "f"(x));                                           \
    else if (geometry == LINES)                                                                    \
      FETCH_AS(type, "a1d", ".f32" INTO "{%5, %6}]", "r"(at.w), "f"(x));                           \
    else if (geometry == PLANE)                                                                    \
      FETCH_AS(type, "2d", ".f32" INTO "{%5, %6}]", "f"(x), "f"(y));                               \
    else if (geometry == PLANES)                                                                   \
      FETCH_AS(type, "a2d", ".f32" INTO "{%5, %6, %7, %7}]", "r"(at.w), "f"(x), "f"(y));           \
    else                                                                                           \
      FETCH_AS(type, "3d", ".f32" INTO "{%5, %6, %7, %7}]", "f"(x), "f"(y), "f"(z));               \
    return (uint4)(r, g, b, a);                                                                    \
  }
FETCH(fetch_float, "f32")
FETCH(fetch_int, "s32")
FETCH(fetch_uint, "u32")

// `access` gets a geometry's name and its coordinates, in operands 1 to 4. `x` counts bytes.
#define BY_GEOMETRY(access, ...)                                                                   \
  if (geometry == LINE)                                                                            \
    access("1d", "{%1}", __VA_ARGS__);                                                             \
  else if (geometry == LINES)                                                                      \
    access("a1d", "{%4, %1}", __VA_ARGS__);                                                        \
  else if (geometry == PLANE)                                                                      \
    access("2d", "{%1, %2}", __VA_ARGS__);                                                         \
  else if (geometry == PLANES)                                                                     \
    access("a2d", "{%4, %1, %2, %2}", __VA_ARGS__);                                                \
  else                                                                                             \
    access("3d", "{%1, %2, %3, %3}", __VA_ARGS__)

#define PLACE "r"(at.x), "r"(at.y), "r"(at.z), "r"(at.w), "l"(surface)
#define LOAD(shape, coordinates, type, constraint)                                                 \
  __asm__ volatile("suld.b." shape type ".zero {%0}, [%5, " coordinates "];"                       \
                   : "=" constraint(value)                                                         \
                   : PLACE                                                                         \
                   : "memory")
#define STORE(shape, coordinates, type, constraint)                                                \
  __asm__ volatile("sust.b." shape type ".zero [%5, " coordinates "], {%0};"                       \
                   :                                                                               \
                   : constraint(value), PLACE                                                      \
                   : "memory")

// One piece of a texel, of type T. PTX moves it in a register of type `Register`.
#define SURFACE(T, Register, type, constraint)                                                     \
  static inline T load_##T(ulong surface, enum geometry geometry, int4 at) {                       \
    Register value;                                                                                \
    if (geometry == BUFFER)                                                                        \
      return *(global T *)(surface + (uint)at.x);                                                  \
    BY_GEOMETRY(LOAD, type, constraint);                                                           \
    return value;                                                                                  \
  }                                                                                                \
  static inline void store_##T(ulong surface, enum geometry geometry, int4 at, Register value) {   \
    if (geometry == BUFFER)                                                                        \
      *(global T *)(surface + (uint)at.x) = value;                                                 \
    else                                                                                           \
      BY_GEOMETRY(STORE, type, constraint);                                                        \
  }
SURFACE(uchar, ushort, ".b8", "h")
SURFACE(ushort, ushort, ".b16", "h")
SURFACE(uint, uint, ".b32", "r")
SURFACE(ulong, ulong, ".b64", "l")

// The bytes of a texel of `size` bytes.
static inline ulong2 load_texel(image_t image, enum geometry geometry, int4 at, uint size) {
  const ulong surface = OBJECT(image, surface);
  at.x *= size;
  ulong2 bytes = 0;
  bytes.x = size == 1   ? load_uchar(surface, geometry, at)
            : size == 2 ? load_ushort(surface, geometry, at)
            : size == 4 ? load_uint(surface, geometry, at)
                        : load_ulong(surface, geometry, at);
  if (size == 16)
    bytes.y = load_ulong(surface, geometry, at + (int4)(8, 0, 0, 0));
  return bytes;
}

static inline void store_texel(image_t image, enum geometry geometry, int4 at, uint size,
                               ulong2 bytes) {
  const ulong surface = OBJECT(image, surface);
  at.x *= size;
  if (size == 1)
    store_uchar(surface, geometry, at, bytes.x);
  else if (size == 2)
    store_ushort(surface, geometry, at, bytes.x);
  else if (size == 4)
    store_uint(surface, geometry, at, bytes.x);
  else
    store_ulong(surface, geometry, at, bytes.x);
  if (size == 16)
    store_ulong(surface, geometry, at + (int4)(8, 0, 0, 0), bytes.y);
}
