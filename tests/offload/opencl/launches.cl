// Kernels whose arguments show how a host launches them.
struct settings {
  char tag;
  long scale;
};

kernel void arguments(global long *out, local char *bytes, constant int *weights, local int4 *wide,
                      struct settings settings, float3 point, short small) {
  local int own[4];
  const size_t me = get_local_id(0);
  bytes[me] = me + 1, wide[me] = 10 * weights[me], own[me] = 100 * me;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = (bytes[3 - me] + wide[3 - me].w + own[3 - me]) * settings.scale + settings.tag +
            (long)point.z + small;
}

kernel void caller(global long *out, local char *bytes, constant int *weights, local int4 *wide) {
  arguments(out, bytes, weights, wide, (struct settings){0, 1}, 0, 0);
}

kernel void place(global ulong *out) {
  const size_t index = get_global_id(0) - get_global_offset(0);
  out[index] = 1000 * get_work_dim() + 100 * get_global_id(1) + get_global_id(0);
}

kernel void print(global int *out) {
  constant char *format = "%s: %.1v4hlf %#v2hhx %v3hd|%hhd %lu %5.2e%% %c\n";
  *out = printf(format, "all", (float4)(1, 2, 3, 4.26f), (uchar2)(250, 1), (short3)(-1, 2, -3), 384,
                1ul << 40, 1234.5f, 'x');
}
