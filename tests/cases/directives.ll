; Launch bounds.
; flags: --arch=sm_90
; has: \.maxntid 128, 2
; has: \.minnctapersm 4
; has: \.maxnreg 40
; has: \.maxclusterrank 8
; has: \.reqntid 64
; has: \.reqnctapercluster 2, 1, 1
; has: \.blocksareclusters
define ptx_kernel void @bounded() "nvvm.maxntid"="128,2" "nvvm.minctasm"="4" "nvvm.maxclusterrank"="8" {
  ret void
}
define ptx_kernel void @frugal() "nvvm.maxnreg"="40" {
  ret void
}
define ptx_kernel void @clustered() "nvvm.reqntid"="64" "nvvm.maxntid"="128" "nvvm.cluster_dim"="2,1,1" "nvvm.blocksareclusters" {
  ret void
}
; ---
; error: kernel `clustered` asks for clusters, which need sm_90
; error: kernel `crowded` has an `nvvm.reqntid` of 2048 threads
; error: kernel `answer` returns `i32`
define ptx_kernel void @clustered() "nvvm.cluster_dim"="2,1,1" {
  ret void
}
define ptx_kernel void @crowded() "nvvm.reqntid"="1024,2" {
  ret void
}
define ptx_kernel i32 @answer() {
  ret i32 42
}
; ---
; A grid-constant parameter is read in place, and a plain one is copied before it is written.
; has: cvta\.param
;> buffers.out = { type = "i32", expect = [9] }
;> launch = [{ kernel = "run", args = ["out", { i32 = [1, 2] }, { i32 = [3, 4] }] }]
define i32 @second(ptr %pair) noinline {
  %at = getelementptr i32, ptr %pair, i32 1
  %value = load i32, ptr %at
  ret i32 %value
}
define ptx_kernel void @run(ptr %out, ptr byval([2 x i32]) align 4 "nvvm.grid_constant" %fixed, ptr byval([2 x i32]) align 4 %own) {
  %at = getelementptr i32, ptr %own, i32 1
  store i32 7, ptr %at
  %a = call i32 @second(ptr %fixed)
  %b = call i32 @second(ptr %own)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}
; ---
; Texture, surface and sampler references.
; has: \.global \.texref image;
; has: \.global \.surfref canvas;
; has: tex\.1d\.v4\.f32\.s32
; has: sust\.b\.1d\.b32\.trap
@image = addrspace(1) global i64 0
@canvas = addrspace(1) global i64 0
declare i64 @llvm.nvvm.texsurf.handle.p1i64(metadata, ptr addrspace(1))
define ptx_kernel void @run(i32 %x) {
  %image = call i64 @llvm.nvvm.texsurf.handle.p1i64(metadata ptr addrspace(1) @image, ptr addrspace(1) @image)
  %texel = call { float, float, float, float } @llvm.nvvm.tex.unified.1d.v4f32.s32(i64 %image, i32 %x)
  %red = extractvalue { float, float, float, float } %texel, 0
  %bits = bitcast float %red to i32
  %canvas = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @canvas)
  call void @llvm.nvvm.sust.b.1d.i32.trap(i64 %canvas, i32 %x, i32 %bits)
  ret void
}
!nvvm.annotations = !{!0, !1}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
!1 = !{ptr addrspace(1) @canvas, !"surface", i32 1}
; ---
; has: \.global \.samplerref sampler
; has: texmode_independent
@image = addrspace(1) global i64 0
@sampler = addrspace(1) global i64 0
define ptx_kernel void @run(ptr %out, float %x) {
  %image = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @image)
  %sampler = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @sampler)
  %texel = call { float, float, float, float } @llvm.nvvm.tex.1d.v4f32.f32(i64 %image, i64 %sampler, float %x)
  store { float, float, float, float } %texel, ptr %out
  ret void
}
!nvvm.annotations = !{!0, !1}
!0 = !{ptr addrspace(1) @image, !"texture", i32 1}
!1 = !{ptr addrspace(1) @sampler, !"sampler", i32 1}
; ---
; has: \.noreturn
; has: \.pragma "nounroll";
define void @stop() noreturn noinline {
  call void @llvm.trap()
  unreachable
}
define ptx_kernel void @run(ptr %out, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store volatile i32 %i, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  call void @stop()
  unreachable
}
!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
; ---
; Inline PTX with a tied operand, and a function in module assembly.
;> buffers.out = { type = "i32", expect = [27] }
;> launch = [{ kernel = "run", args = ["out", 5] }]
module asm ".global .u32 bias = 7;"
define ptx_kernel void @run(ptr %out, i32 %n) {
  %tripled = call i32 asm "mul.lo.s32 $0, $0, $2;", "=r,0,n"(i32 %n, i32 3)
  %bias = call i32 asm "ld.global.u32 $0, [bias];", "=r"()
  %a = add i32 %tripled, %n
  %sum = add i32 %a, %bias
  store i32 %sum, ptr %out
  ret void
}
; ---
; error: inline assembly in `run` has the constraint `{eax}`
; error: puts `i64` in the 32-bit register of constraint `r`
; error: has an operand of type `i9`, which fills no register
; error: needs a constant for its constraint `n`
; error: uses operand $2, and has 1 operands
; error: `llvm.x86.sse2.pause` is an intrinsic of another target
; error: `llvm.nvvm.elect.sync` needs sm_90 or newer, and the target is sm_80
; error: `<vscale x 4 x i32>` belongs to another target
define ptx_kernel void @run(ptr %p, i64 %wide, i32 %n) {
  %a = call i32 asm sideeffect "rdtsc", "={eax}"()
  call void asm sideeffect "// $0", "r"(i64 %wide)
  %odd = call i9 asm sideeffect "// $0", "=h"()
  call void asm sideeffect "// $0", "n"(i32 %n)
  call void asm sideeffect "// $2", "r"(i32 %n)
  call void @llvm.x86.sse2.pause()
  %b = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  %c = load volatile <vscale x 4 x i32>, ptr %p
  ret void
}
; ---
; flags: --arch=sm_90 --ptx-version=7.8
; error: `llvm.nvvm.elect.sync` needs PTX 8.0 or newer, and the target is PTX 7.8
; error: --> <stdin>:5:
define ptx_kernel void @run() {
  %elected = call { i32, i1 } @llvm.nvvm.elect.sync(i32 -1)
  ret void
}
; ---
; flags: --arch=sm_90
; error: `llvm.nvvm.wgmma.fence.sync.aligned` needs sm_90a, and the target is sm_90
define ptx_kernel void @run() {
  call void @llvm.nvvm.wgmma.fence.sync.aligned()
  ret void
}
; ---
; Launch bounds are read as LLVM reads them, and 0 is no bound.
; has: \.maxntid 16, 8
; lacks: \.maxnreg|\.minnctapersm
define ptx_kernel void @run() "nvvm.maxntid"="0x10, 010" "nvvm.maxnreg"="0" "nvvm.minctasm"="0" {
  ret void
}
; ---
; error: `nvvm.reqntid` of `word` is "4,x", and must be one to three numbers
; error: `nvvm.maxntid` of `four` is "1,2,3,4"
; error: `nvvm.maxnreg` of `huge` is "99999999999", and must be a number
define ptx_kernel void @word() "nvvm.reqntid"="4,x" {
  ret void
}
define ptx_kernel void @four() "nvvm.maxntid"="1,2,3,4" {
  ret void
}
define ptx_kernel void @huge() "nvvm.maxnreg"="99999999999" {
  ret void
}
