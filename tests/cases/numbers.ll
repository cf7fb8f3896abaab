; The remainder is exact, a float's one is true, and an integer is rounded to bfloat once.
;> buffers.rest = { type = "f32", expect = [1.0] }
;> buffers.truth = { type = "u8", expect = [1] }
;> buffers.rounded = { type = "bf16", expect = [16908288.0] }
;> launch = [{ kernel = "run", args = ["rest", "truth", "rounded", 1e10, 3.0, 16842753] }]
define ptx_kernel void @run(ptr %rest, ptr %truth, ptr %rounded, float %x, float %y, i32 %n) {
  %r = frem float %x, %y
  store float %r, ptr %rest
  %bit = fptoui float %r to i1
  %byte = zext i1 %bit to i8
  store i8 %byte, ptr %truth
  %b = sitofp i32 %n to bfloat
  store bfloat %b, ptr %rounded
  ret void
}
; ---
; By default nothing is approximate or flushed, in library code either.
; has: sqrt\.rn\.f32
; has: div\.rn\.f32
; lacks: (sqrt|div|sin)\.approx|div\.full
;> buffers.data = { type = "f32", values = ["0x400", 4.0, 9.0], expect = ["0x100", 2.0, 3.0] }
;> launch = [{ kernel = "run", args = ["data"] }]
declare float @__nv_sqrtf(float)
define ptx_kernel void @run(ptr %data) {
  %v = load <3 x float>, ptr %data, align 4
  %tiny = extractelement <3 x float> %v, i32 0
  %four = extractelement <3 x float> %v, i32 1
  %nine = extractelement <3 x float> %v, i32 2
  %a = fdiv float %tiny, %four
  %b = call float @llvm.sqrt.f32(float %four)
  %c = call float @__nv_sqrtf(float %nine)
  %v0 = insertelement <3 x float> %v, float %a, i32 0
  %v1 = insertelement <3 x float> %v0, float %b, i32 1
  %v2 = insertelement <3 x float> %v1, float %c, i32 2
  store <3 x float> %v2, ptr %data, align 4
  ret void
}
; ---
; The flags reach both the module's own code and libdevice.
; flags: --ftz --approx-div --approx-sqrt
; has: div\.full\.ftz\.f32
; has: (?s)sqrt\.approx\.ftz.*sqrt\.approx\.ftz
; lacks: sin\.approx|(sqrt|div)\.rn
;> buffers.out = { type = "f32", values = [1.0], expect = [0.0] }
;> launch = [{ kernel = "run", args = ["out", 1e-40, 4.0] }]
declare float @__nv_sqrtf(float)
define ptx_kernel void @run(ptr %out, float %tiny, float %x) {
  %a = call float @llvm.sqrt.f32(float %x)
  %b = call float @__nv_sqrtf(float %a)
  %c = call float @llvm.sin.f32(float %b)
  %d = fdiv float %tiny, %c
  store float %d, ptr %out
  ret void
}
; ---
; flags: --fast-math
; has: sin\.approx\.ftz
; has: cos\.approx\.ftz
; has: div\.approx\.ftz
;> buffers.out = { type = "f32", expect = [1.5574077], tolerance = 1e-5 }
;> launch = [{ kernel = "run", args = ["out", 1.0] }]
declare float @cosf(float)
define ptx_kernel void @run(ptr %out, float %x) {
  %sine = call float @llvm.sin.f32(float %x)
  %cosine = call float @cosf(float %x)
  %tangent = fdiv float %sine, %cosine
  store float %tangent, ptr %out
  ret void
}
; ---
; `afn` allows the approximation for one call.
; has: sin\.approx
; lacks: cos\.approx
define ptx_kernel void @run(ptr %out, float %x) {
  %sine = call afn float @llvm.sin.f32(float %x)
  %cosine = call float @llvm.cos.f32(float %sine)
  store float %cosine, ptr %out
  ret void
}
; ---
; Unfused, (1 + 2^-12)^2 loses its last term before the subtraction.
; flags: --fma=off
; lacks: fma|mul\.f32|add\.f32
;> buffers.out = { type = "f32", expect = [0.00048828125, 0.00048828125] }
;> launch = [{ kernel = "run", args = ["out", 1.000244140625] }]
define ptx_kernel void @run(ptr %out, float %x) {
  %square = fmul contract float %x, %x
  %a = fadd contract float %square, -1.0
  store float %a, ptr %out
  %b = call float @llvm.fmuladd.f32(float %x, float %x, float -1.0)
  %second = getelementptr float, ptr %out, i32 1
  store float %b, ptr %second
  ret void
}
; ---
; The branch that `__nvvm_reflect` rules out is no error.
;> buffers.out = { type = "u32", expect = [800] }
;> launch = [{ kernel = "run", args = ["out"] }]
@key = private constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)
declare void @only_on_hopper()
define ptx_kernel void @run(ptr %out) {
  %arch = call i32 @__nvvm_reflect(ptr @key)
  %is.new = icmp uge i32 %arch, 900
  br i1 %is.new, label %new, label %old
new:
  call void @only_on_hopper()
  %elected = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  %wide = atomicrmw add ptr %out, i128 1 monotonic, align 16
  ret void
old:
  store i32 %arch, ptr %out
  ret void
}
; ---
; A host's formats can be moved.
;> buffers.data = { type = "u16", values = [1, 2, 3, 4, 5, 0, 0, 0, 0, 0, 0, 0, 0], expect = [1, 2, 3, 4, 5, 0, 0, 0, 1, 2, 3, 4, 5] }
;> launch = [{ kernel = "run", args = ["data"] }]
define ptx_kernel void @run(ptr %data) {
  %x = load x86_fp80, ptr %data
  %second = getelementptr x86_fp80, ptr %data, i32 1
  store x86_fp80 %x, ptr %second
  ret void
}
; ---
; error: cannot compute with `x86_fp80`
; error: cannot compute with `ppc_fp128`
; error: `llvm.sin` has no `fp128` form
define ptx_kernel void @run(ptr %p, x86_fp80 %x, ppc_fp128 %y, fp128 %z) {
  %a = fptosi x86_fp80 %x to i32
  store volatile i32 %a, ptr %p
  %b = fadd ppc_fp128 %y, %y
  store volatile ppc_fp128 %b, ptr %p
  %c = call fp128 @llvm.sin.f128(fp128 %z)
  store volatile fp128 %c, ptr %p
  ret void
}
; ---
; A wide shift by a count that proves to be zero.
;> buffers.out = { type = "u64", values = [9], expect = [0] }
;> launch = [{ kernel = "run", args = ["out", -5] }]
define ptx_kernel void @run(ptr %out, i64 %x) {
  %wide = sext i64 %x to i65
  %signed = sext i65 %wide to i128
  %unsigned = zext i65 %wide to i128
  %high = xor i128 %signed, %unsigned
  %zero = urem i128 %high, 128
  %shifted = lshr i128 %high, %zero
  %low = trunc i128 %shifted to i64
  store i64 %low, ptr %out
  ret void
}
; ---
; Truncated lanes are stored as bits.
;> buffers.data = { type = "u16", values = [1, 1, 0], expect = [1, 1, 3] }
;> launch = [{ kernel = "run", args = ["data"] }]
define ptx_kernel void @run(ptr %data) {
  %words = load <2 x i16>, ptr %data
  %bits = trunc <2 x i16> %words to <2 x i1>
  %third = getelementptr i16, ptr %data, i32 2
  store <2 x i1> %bits, ptr %third
  ret void
}
