// Reading and writing images.
//
// CUDA fixes the sampler when a texture object is made, while OpenCL pairs any image with any
// sampler. So a sampler is just its `CLK_` bits, and addressing and filtering are done here.
#include "sampling.h"

global void *__translate_sampler_initializer(int bits) { return (global void *)(ulong)bits; }

enum { ADDRESSING = 0xe };

static uint4 fetch(image_t image, enum geometry geometry, enum kind kind, int4 at) {
  return kind == FLOATS ? fetch_float(image, geometry, at)
         : kind == INTS ? fetch_int(image, geometry, at)
                        : fetch_uint(image, geometry, at);
}

static uint dimensions(enum geometry geometry) {
  return geometry == VOLUME ? 3 : geometry >= PLANE ? 2 : 1;
}

static int3 extent(image_t image, enum geometry geometry) {
  return (int3)(FIELD(image, width), dimensions(geometry) > 1 ? FIELD(image, height) : 1,
                dimensions(geometry) > 2 ? FIELD(image, depth) : 1);
}

// The stored channels at a place that may lie outside the image.
static uint4 addressed(image_t image, enum geometry geometry, enum kind kind, uint sampler,
                       int4 at) {
  const int3 size = extent(image, geometry), asked = at.xyz;
  if ((sampler & ADDRESSING) == CLK_ADDRESS_REPEAT)
    at.xyz = asked < 0 ? asked + size : asked >= size ? asked - size : asked;
  at.xyz = CLAMP(at.xyz, (int3)0, size - 1);
  if (geometry == LINES || geometry == PLANES)
    at.w = CLAMP(at.w, 0, FIELD(image, layers) - 1);
  const uint4 stored = fetch(image, geometry, kind, at);
  const bool is_outside = at.x != asked.x || at.y != asked.y || at.z != asked.z;
  return (sampler & ADDRESSING) == CLK_ADDRESS_CLAMP && is_outside ? 0 : stored;
}

uint4 __llptx_read_texel(image_t image, enum geometry geometry, enum kind kind, uint sampler,
                         int4 at) {
  return to_colour(image, kind, addressed(image, geometry, kind, sampler, at));
}

// In texels, after wrapping or mirroring.
static float3 unnormalized(float3 at, int3 size, uint sampler) {
  if (!(sampler & CLK_NORMALIZED_COORDS_TRUE))
    return at;
  if ((sampler & ADDRESSING) == CLK_ADDRESS_REPEAT)
    at -= __builtin_elementwise_floor(at);
  if ((sampler & ADDRESSING) == CLK_ADDRESS_MIRRORED_REPEAT)
    at = __builtin_elementwise_abs(at - 2.0f * __builtin_elementwise_rint(0.5f * at));
  return at * CONVERT(float3, size);
}

// Far enough outside any image, and safe to add to.
static int whole(float value) { return CLAMP(value, -0x1p30f, 0x1p30f); }

uint4 __llptx_sample(image_t image, enum geometry geometry, enum kind kind, uint sampler,
                     float4 place) {
  const bool is_linear = kind == FLOATS && (sampler & CLK_FILTER_LINEAR);
  const uint used = dimensions(geometry);
  const float3 point =
      unnormalized(place.xyz, extent(image, geometry), sampler) - (is_linear ? 0.5f : 0.0f);
  const float3 corner = __builtin_elementwise_floor(point), fraction = point - corner;
  const int4 at = (int4)(whole(corner.x), used > 1 ? whole(corner.y) : 0,
                         used > 2 ? whole(corner.z) : 0, whole(__builtin_rintf(place.w)));
  if (!is_linear)
    return __llptx_read_texel(image, geometry, kind, sampler, at);
  float4 sum = 0;
#pragma nounroll
  for (uint index = 0; index < 1u << used; ++index) {
    const int4 step = (int4)(index & 1, index >> 1 & 1, index >> 2, 0);
    const float3 share = step.xyz != 0 ? fraction : 1.0f - fraction;
    const float weight = share.x * (used > 1 ? share.y : 1.0f) * (used > 2 ? share.z : 1.0f);
    sum += weight * BITS_AS(float4, addressed(image, geometry, kind, sampler, at + step));
  }
  return to_colour(image, kind, BITS_AS(uint4, sum));
}

// A texture would not see what the same kernel wrote.
uint4 __llptx_load_texel(image_t image, enum geometry geometry, enum kind kind, int4 at) {
  const ulong2 texel = load_texel(image, geometry, at, texel_bytes(image));
  return to_colour(image, kind, unpack(FIELD(image, channel_type), kind, texel));
}

void __llptx_write_texel(image_t image, enum geometry geometry, enum kind kind, int4 at,
                         uint4 colour) {
  store_texel(image, geometry, at, texel_bytes(image),
              pack(FIELD(image, channel_type), kind, from_colour(image, colour)));
}
