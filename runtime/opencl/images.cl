// The overloads of the image functions. The compiler binds a call that differs only in an image's
// access to one of these.
#include "sampling.h"

#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

// Each geometry's coordinates as `x`, `y`, `z` and the layer.
#define AT_BUFFER(T) (T##4)(at, 0, 0, 0)
#define AT_LINE(T) (T##4)(at, 0, 0, 0)
#define AT_LINES(T) (T##4)(at.x, 0, 0, at.y)
#define AT_PLANE(T) (T##4)(at, 0, 0)
#define AT_PLANES(T) (T##4)(at.xy, 0, at.z)
#define AT_VOLUME(T) (T##4)(at.xyz, 0)

// Each type of colour, from four words and to them.
#define FROM_float4(words) BITS_AS(float4, words)
#define FROM_int4(words) BITS_AS(int4, words)
#define FROM_uint4(words) (words)
#define FROM_half4(words) CONVERT(half4, FROM_float4(words))
#define FROM_float(words) FROM_float4(words).x
#define TO_float4(colour) BITS_AS(uint4, colour)
#define TO_int4(colour) BITS_AS(uint4, colour)
#define TO_uint4(colour) (colour)
#define TO_half4(colour) TO_float4(CONVERT(float4, colour))
#define TO_float(colour) TO_float4((float4)colour)

#define SAMPLER BITS_AS(ulong, sampler)

// `n` is the number of coordinates.
#define ACCESSES(Image, geometry, n, suffix, T, kind)                                              \
  T OVERLOAD read_image##suffix(read_only Image image, sampler_t sampler, int##n at) {             \
    return FROM_##T(                                                                               \
        __llptx_read_texel(IMAGE(image), geometry, kind, SAMPLER, AT_##geometry(int)));            \
  }                                                                                                \
  T OVERLOAD read_image##suffix(read_only Image image, sampler_t sampler, float##n at) {           \
    return FROM_##T(__llptx_sample(IMAGE(image), geometry, kind, SAMPLER, AT_##geometry(float)));  \
  }                                                                                                \
  T OVERLOAD read_image##suffix(read_only Image image, int##n at) {                                \
    return FROM_##T(__llptx_read_texel(IMAGE(image), geometry, kind, 0, AT_##geometry(int)));      \
  }                                                                                                \
  T OVERLOAD read_image##suffix(read_write Image image, int##n at) {                               \
    return FROM_##T(__llptx_load_texel(IMAGE(image), geometry, kind, AT_##geometry(int)));         \
  }                                                                                                \
  void OVERLOAD write_image##suffix(write_only Image image, int##n at, T colour) {                 \
    __llptx_write_texel(IMAGE(image), geometry, kind, AT_##geometry(int), TO_##T(colour));         \
  }

#define QUERY(R, name, Image, field)                                                               \
  R OVERLOAD get_image_##name(Image image) { return FIELD(IMAGE(image), field); }

#define QUERIES(Image)                                                                             \
  QUERY(int, width, Image, width)                                                                  \
  QUERY(int, height, Image, height)                                                                \
  QUERY(int, depth, Image, depth)                                                                  \
  QUERY(size_t, array_size, Image, layers)                                                         \
  QUERY(int, channel_data_type, Image, channel_type)                                               \
  QUERY(int, channel_order, Image, channel_order)

#define COLOURS(Image, geometry, n)                                                                \
  QUERIES(Image)                                                                                   \
  ACCESSES(Image, geometry, n, f, float4, FLOATS)                                                  \
  ACCESSES(Image, geometry, n, h, half4, FLOATS)                                                   \
  ACCESSES(Image, geometry, n, i, int4, INTS)                                                      \
  ACCESSES(Image, geometry, n, ui, uint4, UINTS)

#define DEPTHS(Image, geometry, n) QUERIES(Image) ACCESSES(Image, geometry, n, f, float, FLOATS)

COLOURS(image1d_buffer_t, BUFFER, )
COLOURS(image1d_t, LINE, )
COLOURS(image1d_array_t, LINES, 2)
COLOURS(image2d_t, PLANE, 2)
COLOURS(image2d_array_t, PLANES, 4)
COLOURS(image3d_t, VOLUME, 4)
DEPTHS(image2d_depth_t, PLANE, 2)
DEPTHS(image2d_array_depth_t, PLANES, 4)

#define SIZE(Image)                                                                                \
  int2 OVERLOAD get_image_dim(Image image) {                                                       \
    return (int2)(get_image_width(image), get_image_height(image));                                \
  }
SIZE(image2d_t)
SIZE(image2d_array_t)
SIZE(image2d_depth_t)
SIZE(image2d_array_depth_t)

int4 OVERLOAD get_image_dim(image3d_t image) {
  return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0);
}
