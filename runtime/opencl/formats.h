// Between an image's channels as they are stored, and the red, green, blue and alpha of a kernel.
#pragma once

#include "texels.h"

enum kind { FLOATS, INTS, UINTS };

#define CONVERT(T, vector) __builtin_convertvector(vector, T)
#define CLAMP(x, low, high) MIN(MAX(x, low), high)

static inline uint channel_count(int order) {
  if (order == CLK_RG || order == CLK_RA)
    return 2;
  return order == CLK_RGBA || order == CLK_BGRA || order == CLK_ARGB || order == CLK_ABGR ? 4 : 1;
}

static inline uint channel_bytes(int type) {
  if (type == CLK_FLOAT || type == CLK_SIGNED_INT32 || type == CLK_UNSIGNED_INT32)
    return 4;
  const bool is_byte = type == CLK_SNORM_INT8 || type == CLK_UNORM_INT8 ||
                       type == CLK_SIGNED_INT8 || type == CLK_UNSIGNED_INT8;
  return is_byte ? 1 : 2;
}

static inline uint texel_bytes(image_t image) {
  return channel_count(FIELD(image, channel_order)) * channel_bytes(FIELD(image, channel_type));
}

static inline uint4 to_colour(image_t image, enum kind kind, uint4 stored) {
  const uint one = kind == FLOATS ? BITS_AS(uint, 1.0f) : 1;
  const int order = FIELD(image, channel_order);
  if (order == CLK_RGBA)
    return stored;
  return order == CLK_BGRA        ? stored.zyxw
         : order == CLK_ARGB      ? stored.yzwx
         : order == CLK_ABGR      ? stored.wzyx
         : order == CLK_INTENSITY ? stored.xxxx
         : order == CLK_LUMINANCE ? (uint4)(stored.xxx, one)
         : order == CLK_A         ? (uint4)(0, 0, 0, stored.x)
         : order == CLK_RA        ? (uint4)(stored.x, 0, 0, stored.y)
                                  : (uint4)(stored.x, order == CLK_RG ? stored.y : 0, 0, one);
}

static inline uint4 from_colour(image_t image, uint4 colour) {
  const int order = FIELD(image, channel_order);
  return order == CLK_BGRA                     ? colour.zyxw
         : order == CLK_ARGB                   ? colour.wxyz
         : order == CLK_ABGR || order == CLK_A ? colour.wzyx
         : order == CLK_RA                     ? colour.xwzy
                                               : colour;
}

static inline bool is_signed_norm(int type) {
  return type == CLK_SNORM_INT8 || type == CLK_SNORM_INT16;
}

// The greatest value of a channel of one or two bytes.
static inline int greatest(uint bytes, bool is_signed) {
  return (bytes == 1 ? UCHAR_MAX : USHRT_MAX) >> is_signed;
}

// Rounds and saturates the channels to their type, and puts them side by side.
static inline ulong2 pack(int type, enum kind kind, uint4 channels) {
  const uint bytes = channel_bytes(type);
  if (bytes == 4)
    return BITS_AS(ulong2, channels);
  const bool is_signed = kind == INTS || (kind == FLOATS && is_signed_norm(type));
  const int most = greatest(bytes, is_signed);
  if (kind == UINTS) {
    channels = MIN(channels, (uint4)most);
  } else if (kind == INTS) {
    channels = BITS_AS(uint4, CLAMP(BITS_AS(int4, channels), (int4)(-most - 1), (int4)most));
  } else if (type == CLK_HALF_FLOAT) {
    return (ulong2)(BITS_AS(ulong, CONVERT(half4, BITS_AS(float4, channels))), 0);
  } else {
    const float4 value = BITS_AS(float4, channels), least = is_signed ? -1.0f : 0.0f;
    const float4 level = value == value ? CLAMP(value, least, (float4)1.0f) : 0.0f;
    channels = BITS_AS(uint4, CONVERT(int4, __builtin_elementwise_rint(level * (float)most)));
  }
  return (ulong2)(bytes == 1 ? BITS_AS(uint, CONVERT(uchar4, channels))
                             : BITS_AS(ulong, CONVERT(ushort4, channels)),
                  0);
}

static inline uint4 unpack(int type, enum kind kind, ulong2 texel) {
  const uint bytes = channel_bytes(type);
  if (bytes == 4)
    return BITS_AS(uint4, texel);
  if (kind == FLOATS && type == CLK_HALF_FLOAT)
    return BITS_AS(uint4, CONVERT(float4, BITS_AS(half4, texel.x)));
  const bool is_signed = kind == INTS || (kind == FLOATS && is_signed_norm(type));
  const int most = greatest(bytes, is_signed);
  int4 channels = bytes == 1 ? CONVERT(int4, BITS_AS(uchar4, (uint)texel.x))
                             : CONVERT(int4, BITS_AS(ushort4, texel.x));
  channels = channels > most ? channels - 2 * (most + 1) : channels;
  if (kind != FLOATS)
    return BITS_AS(uint4, channels);
  return BITS_AS(uint4, MAX(CONVERT(float4, channels) / (float)most, (float4)-1.0f));
}
