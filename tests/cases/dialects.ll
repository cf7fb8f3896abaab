; LLVM 7: `byval` and `sret` without types, and constant expressions that are gone.
;> buffers.out = { type = "i64", expect = [42] }
;> launch = [{ kernel = "run", args = ["out", [{ i32 = 1 }, { i32 = 40 }]] }]
target triple = "nvptx64-nvidia-cuda"
%"struct pair" = type { i32, i32 }
@aligned = addrspace(1) global i32 0, align 16
define void @second(i64* noalias sret %result, %"struct pair"* nocapture byval align 4 %pair) {
  %at = getelementptr %"struct pair", %"struct pair"* %pair, i32 0, i32 1
  %field = load i32, i32* %at
  %wide = zext i32 %field to i64
  %low = add i64 %wide, and (i64 ptrtoint (i32 addrspace(1)* @aligned to i64), i64 15) ; a comment with and (
  %sum = add i64 %low, select (i1 icmp eq (i64 urem (i64 ptrtoint (i32 addrspace(1)* @aligned to i64), i64 4), i64 0), i64 2, i64 100)
  store i64 %sum, i64* %result
  ret void
}
define void @run(i64* %out, %"struct pair"* byval align 4 %pair) {
entry:
  call void @second(i64* sret %out, %"struct pair"* byval align 4 %pair)
  br label %done
done:
  %zero = phi i8* [ inttoptr (i64 lshr (i64 ptrtoint (i32 addrspace(1)* @aligned to i64), i64 63) to i8*), %entry ]
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (i64*, %"struct pair"*)* @run, !"kernel", i32 1}
; ---
; LLVM 23: floating-point literals, and the denormal attribute.
; has: add(\.rn)?\.ftz\.f32
;> variables.singles = { type = "u32", expect = [0xFF800000, 0x3F3504F3, 0x3DCCCCCD, 0x7FC00000, 0xFFC00005, 0x7F800001, 0x41400000] }
;> variables.others = { type = "u16", expect = [0x7C00, 0x3DCD, 0, 0, 1, 0, 0, 0x7FF8, 0, 0, 0, 0, 0, 0, 0, 0xBFFF] }
;> buffers.out = { type = "f32", expect = [1.1] }
;> launch = [{ kernel = "run", args = ["out", 1.0] }]
@singles = global [7 x float] [float -inf, float f0x3F3504F3, float 1.000000e-01, float +qnan, float -nan(0x5), float +snan(0x1), float 0x1.8p3]
@others = global { half, bfloat, double, fp128 } { half +inf, bfloat 1.000980e-01, double +nan(0x1), fp128 -1.000000e+00 }
define ptx_kernel void @run(ptr %out, float %x) denormal_fpenv(float: preservesign) {
  %sum = fadd float %x, 1.000000e-01
  store float %sum, ptr %out
  ret void
}
; ---
; A fault in a translated file is reported on its own line.
; error: --> <stdin>:5:
@x = global float -inf
define void @f() {
  ret float oops
}
; ---
; NVVM IR's shuffles and votes, whose mode is an operand.
;> buffers.out = { type = "i32", expect = [2, 0, 1, 1, 6, 0, 0, 0, 2, 0, 2, 0, 6, 0, 0, 0, 2, 1, 3, 3, 6, 0, 0, 0, 2, 2, 3, 2, 6, 0, 0, 0] }
;> launch = [{ kernel = "run", block = [4], args = ["out"] }]
declare { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
declare { i32, i1 } @llvm.nvvm.vote.sync(i32, i32, i1)
declare { i32, i1 } @llvm.nvvm.match.all.sync.i32(i32, i32)
define internal void @put(ptr %row, i32 %index, { i32, i1 } %pair, i1 %wants.flag) {
  %value = extractvalue { i32, i1 } %pair, 0
  %flag = extractvalue { i32, i1 } %pair, 1
  %wide = zext i1 %flag to i32
  %chosen = select i1 %wants.flag, i32 %wide, i32 %value
  %at = getelementptr i32, ptr %row, i32 %index
  store i32 %chosen, ptr %at
  ret void
}
define ptx_kernel void @run(ptr %out) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = getelementptr [8 x i32], ptr %out, i32 %lane
  %index = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 15, i32 0, i32 %lane, i32 2, i32 3)
  call void @put(ptr %row, i32 0, { i32, i1 } %index, i1 false)
  %up = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 15, i32 1, i32 %lane, i32 1, i32 0)
  call void @put(ptr %row, i32 1, { i32, i1 } %up, i1 false)
  %down = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 15, i32 2, i32 %lane, i32 1, i32 3)
  call void @put(ptr %row, i32 2, { i32, i1 } %down, i1 false)
  %across = call { i32, i1 } @llvm.nvvm.shfl.sync.i32(i32 15, i32 3, i32 %lane, i32 1, i32 3)
  call void @put(ptr %row, i32 3, { i32, i1 } %across, i1 false)
  %less = sub i32 %lane, 1
  %is.inner = icmp ult i32 %less, 2
  %ballot = call { i32, i1 } @llvm.nvvm.vote.sync(i32 15, i32 3, i1 %is.inner)
  call void @put(ptr %row, i32 4, { i32, i1 } %ballot, i1 false)
  %all = call { i32, i1 } @llvm.nvvm.vote.sync(i32 15, i32 0, i1 %is.inner)
  call void @put(ptr %row, i32 5, { i32, i1 } %all, i1 true)
  %same = call { i32, i1 } @llvm.nvvm.vote.sync(i32 15, i32 2, i1 %is.inner)
  call void @put(ptr %row, i32 6, { i32, i1 } %same, i1 true)
  %match = call { i32, i1 } @llvm.nvvm.match.all.sync.i32(i32 15, i32 %lane)
  call void @put(ptr %row, i32 7, { i32, i1 } %match, i1 true)
  ret void
}
; ---
; NVVM IR's barriers with flags, its address tests, and its tensor-core operations.
; flags: --arch=sm_90
; has: (?s)membar\.gl;.*membar\.cta;.*membar\.sys;.*fence\.sc\.cluster;
; has: (?s)barrier\.cluster\.arrive;.*barrier\.cluster\.arrive\.relaxed;.*barrier\.cluster\.wait;
; has: isspacep\.param
; has: isspacep\.shared::cluster
; has: wmma\.load\.a\.sync\.aligned\.col\.m16n16k16(\.global)?\.f16
; has: wmma\.load\.c\.sync\.aligned\.row\.m16n16k16(\.global)?\.f16
; has: wmma\.mma\.sync\.aligned\.col\.row\.m16n16k16\.f16\.f16
; has: wmma\.store\.d\.sync\.aligned\.row\.m16n16k16(\.global)?\.f16
declare void @llvm.nvvm.membar(i32)
declare void @llvm.nvvm.cluster.barrier(i32)
declare i1 @llvm.nvvm.isspacep.grid_const(ptr)
declare i1 @llvm.nvvm.isspacep.cluster_shared(ptr)
declare { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.a.p0i32(ptr, i32, i32)
declare { i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.c.f16.p0i32(ptr, i32, i32)
declare { i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.mma.f16.f16(i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @llvm.nvvm.hmma.m16n16k16.st.c.f16.p0i32(ptr, i32, i32, i32, i32, i32, i32)
define ptx_kernel void @run(ptr %p) {
  call void @llvm.nvvm.membar(i32 0)
  call void @llvm.nvvm.membar(i32 1)
  call void @llvm.nvvm.membar(i32 2)
  call void @llvm.nvvm.membar(i32 4)
  call void @llvm.nvvm.cluster.barrier(i32 0)
  call void @llvm.nvvm.cluster.barrier(i32 16)
  call void @llvm.nvvm.cluster.barrier(i32 1)
  %q = load ptr, ptr %p
  %is.parameter = call i1 @llvm.nvvm.isspacep.grid_const(ptr %q)
  store volatile i1 %is.parameter, ptr %p
  %is.shared = call i1 @llvm.nvvm.isspacep.cluster_shared(ptr %q)
  store volatile i1 %is.shared, ptr %p
  %fragment = call { i32, i32, i32, i32, i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.a.p0i32(ptr %p, i32 16, i32 1)
  %a = extractvalue { i32, i32, i32, i32, i32, i32, i32, i32 } %fragment, 7
  %sums = call { i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.ld.c.f16.p0i32(ptr %p, i32 16, i32 0)
  %c = extractvalue { i32, i32, i32, i32 } %sums, 3
  %product = call { i32, i32, i32, i32 } @llvm.nvvm.hmma.m16n16k16.mma.f16.f16(i32 2, i32 0, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %a, i32 %c, i32 %c, i32 %c, i32 %c)
  %d = extractvalue { i32, i32, i32, i32 } %product, 0
  call void @llvm.nvvm.hmma.m16n16k16.st.c.f16.p0i32(ptr %p, i32 16, i32 0, i32 %d, i32 %d, i32 %d, i32 %d)
  ret void
}
; ---
; error: was made for `x86_64-unknown-linux-gnu`
target triple = "x86_64-unknown-linux-gnu"
; ---
; error: big-endian
target datalayout = "E-i64:64"
; ---
; error: 32-bit pointers in address space 0
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:32:32"
; ---
; flags: --verify=auto
; warning: ptxas no longer assembles 32-bit PTX
; has: \.address_size 32
; has: \.param \.u32 \.ptr
target triple = "nvptx-nvidia-cuda"
define ptx_kernel void @run(ptr %out) {
  store i32 1, ptr %out
  ret void
}
; ---
; error: is not valid IR: Instruction does not dominate all uses
define i32 @f() {
  %a = add i32 %b, 1
  %b = add i32 %a, 1
  ret i32 %a
}
