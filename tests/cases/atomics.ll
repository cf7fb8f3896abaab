; A sequentially consistent read-modify-write has a fence, and the whole system as its scope.
; has: fence\.sc\.sys;[^;]*atom\.acquire\.sys\.global\.add\.u32
;> buffers.count = { type = "u32", expect = [128] }
;> launch = [{ kernel = "run", grid = [2], block = [64], args = ["count"] }]
define ptx_kernel void @run(ptr %count) {
  %old = atomicrmw add ptr %count, i32 1 seq_cst
  ret void
}
; ---
; Each ordering and scope reaches the instruction.
; flags: --arch=sm_90
; has: atom\.relaxed\.sys\.global\.or\.b32
; has: atom\.acquire\.gpu\.global\.exch\.b64
; has: atom\.release\.cta\.global\.max\.s32
; has: atom\.acq_rel\.cluster\.global\.add\.f32
; has: atom\.acq_rel\.gpu\.global\.cas\.b32
; has: ld\.acquire\.cta\.global\.b64
; has: st\.release\.sys\.global\.b8
; has: fence\.acq_rel\.gpu
; lacks: fence\.sc
define ptx_kernel void @run(ptr %p, i32 %n) {
  %a = atomicrmw or ptr %p, i32 %n monotonic
  %b = atomicrmw xchg ptr %p, i64 7 syncscope("device") acquire
  %c = atomicrmw max ptr %p, i32 %n syncscope("block") release
  %d = atomicrmw fadd ptr %p, float 1.0 syncscope("cluster") acq_rel
  %e = cmpxchg ptr %p, i32 0, i32 %n syncscope("device") release acquire
  %f = load atomic <2 x float>, ptr %p syncscope("block") acquire, align 8
  store atomic i8 1, ptr %p release, align 1
  fence syncscope("device") release
  ret void
}
; ---
; Before sm_70, fences stand on both sides.
; flags: --arch=sm_60
; has: membar\.gl;[^;]*atom\.gpu\.global\.add\.u32[^;]*;[^;]*membar\.gl;
define ptx_kernel void @run(ptr %count) {
  %old = atomicrmw add ptr %count, i32 1 syncscope("device") acq_rel
  ret void
}
; ---
; flags: --atomics=relaxed
; has: atom\.relaxed\.gpu\.global\.add\.u32
; lacks: fence
define ptx_kernel void @run(ptr %count) {
  %old = atomicrmw add ptr %count, i32 1 seq_cst
  ret void
}
; ---
; Threads that share a word do not lose each other's bytes, halves or pairs.
;> buffers.bytes = { type = "u8", expect = [48, 48, 48, 48] }
;> buffers.halves = { type = "f16", expect = [64.0, 128.0] }
;> buffers.largest = { type = "f64", expect = [63.0] }
;> launch = [{ kernel = "run", block = [64], args = ["bytes", "halves", "largest"] }]
define ptx_kernel void @run(ptr %bytes, ptr %halves, ptr %largest) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %index = and i32 %thread, 3
  %byte = getelementptr i8, ptr %bytes, i32 %index
  %a = atomicrmw add ptr %byte, i8 3 monotonic
  %b = atomicrmw fadd ptr %halves, <2 x half> <half 1.0, half 2.0> monotonic
  %real = uitofp i32 %thread to double
  %c = atomicrmw fmax ptr %largest, double %real monotonic
  ret void
}
; ---
; A pointer that may lead to the stack is tested, even in a function of its own.
;> buffers.out = { type = "u32", values = [10, 0], expect = [11, 6] }
;> launch = [{ kernel = "run", args = ["out"] }]
define void @bump(ptr %p) noinline {
  %old = atomicrmw add ptr %p, i32 1 seq_cst
  ret void
}
define ptx_kernel void @run(ptr %out) {
  %own = alloca i32
  store i32 5, ptr %own
  call void @bump(ptr %own)
  call void @bump(ptr %out)
  %value = load i32, ptr %own
  %second = getelementptr i32, ptr %out, i32 1
  store i32 %value, ptr %second
  ret void
}
; ---
; lacks: fence|membar
define ptx_kernel void @run(ptr %out) {
  store volatile i32 0, ptr %out
  fence syncscope("singlethread") seq_cst
  ret void
}
; ---
; error: a 128-bit atomic needs sm_90 or newer, and the target is sm_80
; error: a 256-bit atomic is wider than any GPU has
; error: a 32-bit atomic must be aligned to 4 bytes
; error: the atomic scope `agent` does not exist
define ptx_kernel void @run(ptr %p) {
  %a = atomicrmw add ptr %p, i128 1 monotonic, align 16
  %b = atomicrmw xchg ptr %p, i256 1 monotonic, align 32
  %c = atomicrmw add ptr %p, i32 1 monotonic, align 2
  %d = atomicrmw add ptr %p, i32 1 syncscope("agent") monotonic
  ret void
}
