; A kernel that calls a kernel, which still launches by itself.
;> buffers.out = { type = "i32", expect = [13] }
;> launch = [{ kernel = "outer", args = ["out", 5] }, { kernel = "inner", args = ["out", 7] }]
define ptx_kernel void @inner(ptr %out, i32 %n) noinline {
  %old = load i32, ptr %out
  %new = add i32 %old, %n
  store i32 %new, ptr %out
  ret void
}
define void @outer(ptr %out, i32 %n) {
  %m = add i32 %n, 1
  call void @inner(ptr %out, i32 %m)
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @outer, !"kernel", i32 1}
; ---
; `va_arg` of several alignments, through a copy of the list.
;> buffers.out = { type = "f64", expect = [12.5] }
;> launch = [{ kernel = "run", args = ["out", 3, 2.5] }]
define double @total(i32 %count, ...) noinline {
  %list = alloca ptr
  %copy = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %a = va_arg ptr %list, i32
  call void @llvm.va_copy.p0(ptr %copy, ptr %list)
  %b = va_arg ptr %copy, double
  %c = va_arg ptr %copy, i64
  call void @llvm.va_end.p0(ptr %list)
  %a.real = sitofp i32 %a to double
  %c.real = sitofp i64 %c to double
  %ab = fadd double %a.real, %b
  %sum = fadd double %ab, %c.real
  ret double %sum
}
define ptx_kernel void @run(ptr %out, i32 %n, double %x) {
  %r = call double (i32, ...) @total(i32 3, i32 %n, double %x, i64 7)
  store double %r, ptr %out
  ret void
}
; ---
; A call may differ from its callee in convention, integer widths and address spaces.
;> buffers.out = { type = "i64", values = [40], expect = [38] }
;> launch = [{ kernel = "run", args = ["out"] }]
define fastcc i32 @plus(ptr %p, i64 %n) noinline {
  %x = load i64, ptr %p
  %sum = add i64 %x, %n
  %r = trunc i64 %sum to i32
  ret i32 %r
}
define i32 @forward(ptr %p, i64 %n) noinline {
  %r = musttail call i32 @plus(ptr %p, i64 %n)
  ret i32 %r
}
define ptx_kernel void @run(ptr addrspace(1) %out) {
  %r = call coldcc i64 @forward(ptr addrspace(1) %out, i32 -2)
  store i64 %r, ptr addrspace(1) %out
  ret void
}
; ---
; error: `pair` is called as `void (i32)`, but it is `void (i32, i32)`
define void @pair(i32 %a, i32 %b) {
  ret void
}
define ptx_kernel void @run() {
  call void @pair(i32 1)
  ret void
}
; ---
; Nothing throws, so `invoke` is a call.
; lacks: personality|begin_catch
;> buffers.out = { type = "i32", expect = [6] }
;> launch = [{ kernel = "run", args = ["out", 3] }]
declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_begin_catch(ptr)
define i32 @twice(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}
define ptx_kernel void @run(ptr %out, i32 %n) personality ptr @__gxx_personality_v0 {
  %r = invoke i32 @twice(i32 %n) to label %done unwind label %caught
done:
  store i32 %r, ptr %out
  ret void
caught:
  %thrown = landingpad { ptr, i32 } catch ptr null
  %object = call ptr @__cxa_begin_catch(ptr null)
  resume { ptr, i32 } %thrown
}
; ---
; A computed goto, through a table of labels and through one of their distances.
;> buffers.out = { type = "i32", expect = [10, 20, 30] }
;> launch = [{ kernel = "run", block = [3], args = ["out"] }]
@labels = internal constant [3 x ptr] [ptr blockaddress(@run, %one), ptr blockaddress(@run, %far), ptr blockaddress(@run, %far)]
@distances = internal constant [3 x i64] [i64 0, i64 0, i64 sub (i64 ptrtoint (ptr blockaddress(@run, %three) to i64), i64 ptrtoint (ptr blockaddress(@run, %two) to i64))]
define ptx_kernel void @run(ptr %out) {
entry:
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %label.at = getelementptr ptr, ptr @labels, i32 %i
  %label = load ptr, ptr %label.at
  indirectbr ptr %label, [label %one, label %far, label %one]
far:
  %distance.at = getelementptr i64, ptr @distances, i32 %i
  %distance = load i64, ptr %distance.at
  %target = getelementptr i8, ptr blockaddress(@run, %two), i64 %distance
  indirectbr ptr %target, [label %two, label %three]
one:
  %ten = phi i32 [ 10, %entry ], [ 10, %entry ]
  br label %done
two:
  br label %done
three:
  br label %done
done:
  %value = phi i32 [ %ten, %one ], [ 20, %two ], [ 30, %three ]
  %at = getelementptr i32, ptr %out, i32 %i
  store i32 %value, ptr %at
  ret void
}
; ---
; Stack slots of run-time size, and in the local address space, under a host's attributes.
;> buffers.out = { type = "i32", expect = [12] }
;> launch = [{ kernel = "run", args = ["out", 5] }]
define ptx_kernel void @run(ptr %out, i32 %n) sspstrong uwtable safestack "frame-pointer"="all" "probe-stack"="inline-asm" gc "shadow-stack" {
  %fixed = alloca [8 x i32], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %fixed)
  %mark = call ptr @llvm.stacksave.p0()
  %sized = alloca i32, i32 %n
  %a.at = getelementptr i32, ptr %sized, i32 4
  store volatile i32 %n, ptr %a.at
  %b.at = getelementptr i32, ptr addrspace(5) %fixed, i32 %n
  store volatile i32 7, ptr addrspace(5) %b.at
  %a = load volatile i32, ptr %a.at
  %b = load volatile i32, ptr addrspace(5) %b.at
  call void @llvm.stackrestore.p0(ptr %mark)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}
; ---
; A barrier in an unmarked helper is not copied into the two arms of the branch around it.
; lacks: (?s)bar\.sync.*bar\.sync
;> buffers.data = { type = "i32", values = [1, 2], expect = [1, 2] }
;> launch = [{ kernel = "run", block = [2], args = ["data"] }]
define internal void @meet() {
  call void asm sideeffect "bar.sync 0;", ""()
  ret void
}
define ptx_kernel void @run(ptr %data) {
entry:
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %is.first = icmp eq i32 %thread, 0
  br i1 %is.first, label %before, label %middle
before:
  store volatile i32 5, ptr %data
  br label %middle
middle:
  call void @meet()
  br i1 %is.first, label %after, label %done
after:
  store volatile i32 1, ptr %data
  br label %done
done:
  ret void
}
; ---
; Mutual recursion.
;> buffers.out = { type = "u8", expect = [1] }
;> launch = [{ kernel = "run", args = ["out", 10] }]
define internal i8 @even(i32 %n) alwaysinline {
  %is.zero = icmp eq i32 %n, 0
  br i1 %is.zero, label %yes, label %more
yes:
  ret i8 1
more:
  %m = sub i32 %n, 1
  %r = call i8 @odd(i32 %m)
  ret i8 %r
}
define internal i8 @odd(i32 %n) alwaysinline {
  %r = call i8 @even(i32 %n)
  %not = xor i8 %r, 1
  ret i8 %not
}
define ptx_kernel void @run(ptr %out, i32 %n) {
  %r = call i8 @even(i32 %n)
  store i8 %r, ptr %out
  ret void
}
; ---
; A `byval` argument arrives whole: its flags, and the bytes where its type has padding.
;> buffers.data = { type = "u8", values = [0, 1, 0, 9, 0, 0, 0, 0], expect = [10] }
;> launch = [{ kernel = "run", args = ["data", 1] }]
define internal i8 @pick(ptr byval([3 x i1]) %flags, ptr byval({ i8, i32 }) %union, i32 %i) noinline {
  %flag.at = getelementptr i1, ptr %flags, i32 %i
  %flag = load i8, ptr %flag.at
  %padding.at = getelementptr i8, ptr %union, i32 3
  %padding = load i8, ptr %padding.at
  %sum = add i8 %flag, %padding
  ret i8 %sum
}
define ptx_kernel void @run(ptr %data, i32 %i) {
  %sum = call i8 @pick(ptr byval([3 x i1]) %data, ptr byval({ i8, i32 }) %data, i32 %i)
  store i8 %sum, ptr %data
  ret void
}
; ---
; A vector of odd lanes survives inlining.
;> buffers.data = { type = "u64", values = [5, 0], expect = [5, 5] }
;> launch = [{ kernel = "run", args = ["data"] }]
define internal i33 @last(<4 x i33> %v) {
  %x = extractelement <4 x i33> %v, i32 3
  ret i33 %x
}
define ptx_kernel void @run(ptr %data) {
  %n = load i33, ptr %data
  %v = insertelement <4 x i33> zeroinitializer, i33 %n, i32 3
  %x = call i33 @last(<4 x i33> %v)
  %wide = zext i33 %x to i64
  %second = getelementptr i64, ptr %data, i32 1
  store i64 %wide, ptr %second
  ret void
}
; ---
; flags: -c
; error: `ptr addrspace(16)` is in an address space that NVIDIA GPUs do not have
declare void @far()
define ptx_kernel void @run() {
  call addrspace(16) void addrspacecast (ptr @far to ptr addrspace(16))()
  ret void
}
; ---
; A volatile load from a parameter that is passed by value.
;> buffers.pair = { type = "i32", values = [3, 4], expect = [4, 4] }
;> launch = [{ kernel = "run", args = ["pair"] }]
define i32 @second(ptr byval({ i32, i32 }) %pair) noinline {
  %at = getelementptr i32, ptr %pair, i32 1
  %value = load volatile i32, ptr %at
  ret i32 %value
}
define ptx_kernel void @run(ptr %pair) {
  %value = call i32 @second(ptr byval({ i32, i32 }) %pair)
  store i32 %value, ptr %pair
  ret void
}
