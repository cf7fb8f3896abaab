// Integer functions, conversions, vectors, memory and the atomics of OpenCL 1. All are exact.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#define PUT(value) out[96 * row++ + i] = (value);
#define START const size_t i = get_global_id(0); int row = 0;

constant int primes[8] = {2, 3, 5, 7, 11, 13, 17, 19};

// clang-format off
kernel void integers(global const int *in, global long *out) {
  START
  const int a = in[i], b = in[i + 96], c = in[i + 192];
  const long x = upsample(a, (uint)b), y = upsample(c, (uint)a);
  PUT(abs_diff(a, b)) PUT(add_sat(a, b)) PUT(hadd(a, b)) PUT(rhadd(x, y)) PUT(clz(a >> i % 32))
  PUT(mad_hi(a, b, c)) PUT(mad_sat(a >> 15, b >> 15, c)) PUT(mul_hi(x, y)) PUT(rotate(x, y))
  PUT(sub_sat((uchar)a, (uchar)b)) PUT(popcount(x)) PUT(mul24(a >> 20, b >> 20))
  PUT(clamp((short)a, (short)-99, (short)9999)) PUT(mad_sat((ulong)x >> 31, (ulong)y >> 32, (ulong)x))
  PUT(convert_char_sat(a >> 23)) PUT(convert_uint_sat_rtp(a * 4.0f)) PUT(convert_int_rte(a * 0x1p-28f))
  PUT(as_int(convert_float_rtz(a))) PUT(as_int(convert_float_rtn(x))) PUT(as_long(convert_double_rtp(y)))
}

kernel void vectors(global const int *in, global long *out) {
  START
  const int4 a = vload4(i, in), b = vload4(i % 2, primes);
  const float4 f = convert_float4(a >> 24);
  PUT(as_long(shuffle2(a, b, as_uint4(a).wz))) PUT(as_long(select(a, b, a.wzyx).lo))
  PUT(as_long(bitselect(a, b, a.yzwx).hi)) PUT(as_long(convert_short4(isless(f, f.yzwx))))
  PUT(any(a) + 2 * all(a)) PUT(dot(f, f.wzyx)) PUT(cross(f.xyz, f.wzy).y) PUT(vload3(i, in).z)
  PUT(as_long(convert_uchar8_sat(vload8(i, (global const short *)in) >> (short)6)))
  ushort stored[4];
  vstore_half4_rtz(convert_float4(a) * 0x1p-20f, 0, (half *)stored);
  PUT(as_long(vload4(0, stored))) PUT(as_int(vload_half(2, (half *)stored)))
}
// clang-format on

kernel void groups(global const int *in, global long *out) {
  START
  local int tile[48], small[5];
  local long wide[3];
  const size_t here = get_local_id(0);
  event_t event = async_work_group_strided_copy(tile, in + get_group_id(0), 48, 3, 0);
  if (here < 5)
    small[here] = wide[here % 3] = 0;
  wait_group_events(1, &event);
  barrier(CLK_LOCAL_MEM_FENCE);
  const int mine = tile[47 - here];
  atomic_add(small, mine >> 8), atomic_min(small + 1, mine), atomic_xor(small + 2, mine);
  atomic_max((local uint *)small + 3, (uint)mine), atomic_dec(small + 4);
  atom_add(wide, mine * 999l), atom_min(wide + 1, mine * 999l), atom_cmpxchg(wide + 2, 0l, 1l << 40);
  barrier(CLK_LOCAL_MEM_FENCE);
  PUT(mine) PUT(small[i % 5]) PUT(wide[i % 3]) PUT(get_work_dim() + get_global_size(0));
  PUT(get_num_groups(0) + get_local_size(1) + get_global_offset(0));
  atom_sub(out + 96 * row, (long)mine);
}
