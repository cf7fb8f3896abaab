// Integer functions that headers and front ends call by name.

// CUDA's headers declare these, and libdevice lacks them.
#define DOT_PRODUCT(name, instruction)                                                             \
  int __nv_##name##_impl(int a, int b, int c) {                                                    \
    int sum;                                                                                       \
    __asm__(instruction " %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(b), "r"(c));                  \
    return sum;                                                                                    \
  }

#define DOT_PRODUCTS(signs, types)                                                                 \
  DOT_PRODUCT(idp4a_##signs, "dp4a" types)                                                         \
  DOT_PRODUCT(idp2a_lo_##signs, "dp2a.lo" types)                                                   \
  DOT_PRODUCT(idp2a_hi_##signs, "dp2a.hi" types)

DOT_PRODUCTS(s_s, ".s32.s32")
DOT_PRODUCTS(s_u, ".s32.u32")
DOT_PRODUCTS(u_s, ".u32.s32")
DOT_PRODUCTS(u_u, ".u32.u32")

typedef __int128 wide;
typedef unsigned __int128 uwide;

// compiler-rt's names.
wide __multi3(wide a, wide b) { return (uwide)a * b; }
wide __divti3(wide a, wide b) { return a / b; }
wide __modti3(wide a, wide b) { return a % b; }
uwide __udivti3(uwide a, uwide b) { return a / b; }
uwide __umodti3(uwide a, uwide b) { return a % b; }
