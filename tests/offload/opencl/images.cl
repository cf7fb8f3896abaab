constant sampler_t border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void sample(read_only image2d_t image, sampler_t sampler, global const float2 *places,
                   global float4 *out) {
  out[get_global_id(0)] = read_imagef(image, sampler, places[get_global_id(0)]);
}

kernel void shapes(read_only image1d_array_t lines, read_only image2d_array_t planes,
                   read_only image3d_t volume, global float *out) {
  const sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  out[0] = read_imagef(lines, border, (int2)(2, 1)).x;
  out[1] = read_imagef(lines, border, (int2)(4, 1)).x;
  out[2] = read_imagef(lines, smooth, (float2)(1, 8.7f)).x;
  out[3] = read_imagef(planes, (int4)(1, 2, 1, 0)).x;
  out[4] = read_imagef(volume, smooth, (float4)(1, 1.5f, 0.75f, 0)).x;
  out[5] = as_float(read_imageui(volume, border, (float4)(3.5f, 0, 1, 0)).x);
  out[6] = get_image_dim(volume).z + 10 * get_image_array_size(planes);
}

kernel void write_floats(write_only image2d_t image) {
  write_imagef(image, (int2)(get_global_id(0), 0), (float4)(0.5f, -0.25f, 2, NAN));
}

kernel void write_integers(write_only image2d_t image) {
  write_imagei(image, (int2)(get_global_id(0), 0), (int4)(-2, 200, -70000, 5));
}

kernel void round_trip(read_write image2d_array_t image, read_write image1d_buffer_t buffer,
                       global float4 *out) {
  write_imagef(image, (int4)(1, 2, 3, 0), (float4)(1, -1, 0, 1));
  write_imagef(buffer, 1, (float4)(0, 1, -1, 1));
  out[0] = read_imagef(image, (int4)(1, 2, 3, 0)), out[1] = read_imagef(buffer, 1);
}
