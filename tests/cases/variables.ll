; Addresses in initialisers: with offsets of both signs, as integers, narrowed, unaligned, generic.
;> buffers.out = { type = "i64", expect = [20, 30, 1, 0, 40, 7] }
;> launch = [{ kernel = "run", args = ["out"] }]
@values = addrspace(1) global [4 x i64] [i64 10, i64 20, i64 30, i64 40]
@fixed = addrspace(4) global i64 7
@second = addrspace(1) global ptr getelementptr (i8, ptr addrspacecast (ptr addrspace(1) @values to ptr), i64 8)
@before = addrspace(1) global ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @values, i64 -8)
@tagged = addrspace(1) global [2 x i64] [i64 5, i64 add (i64 ptrtoint (ptr addrspace(1) @values to i64), i64 1)]
@low = addrspace(1) global { i32, i32 } { i32 ptrtoint (ptr addrspace(1) @values to i32), i32 9 }
@packed = addrspace(1) global <{ i8, ptr addrspace(1) }> <{ i8 1, ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @values, i64 3) }>
@to.constant = global ptr addrspacecast (ptr addrspace(4) @fixed to ptr)
define ptx_kernel void @run(ptr %out) {
  %p0 = load volatile ptr, ptr addrspace(1) @second
  %v0 = load i64, ptr %p0
  %p1 = load volatile ptr addrspace(1), ptr addrspace(1) @before
  %q1 = getelementptr i64, ptr addrspace(1) %p1, i64 3
  %v1 = load i64, ptr addrspace(1) %q1
  %t = load volatile i64, ptr addrspace(1) getelementptr (i64, ptr addrspace(1) @tagged, i64 1)
  %v2 = sub i64 %t, ptrtoint (ptr addrspace(1) @values to i64)
  %l = load volatile i32, ptr addrspace(1) @low
  %d = sub i32 %l, ptrtoint (ptr addrspace(1) @values to i32)
  %v3 = zext i32 %d to i64
  %p4 = load volatile ptr addrspace(1), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @packed, i64 1), align 1
  %v4 = load i64, ptr addrspace(1) %p4
  %p5 = load volatile ptr, ptr @to.constant
  %v5 = load i64, ptr %p5
  %a0 = insertvalue [6 x i64] poison, i64 %v0, 0
  %a1 = insertvalue [6 x i64] %a0, i64 %v1, 1
  %a2 = insertvalue [6 x i64] %a1, i64 %v2, 2
  %a3 = insertvalue [6 x i64] %a2, i64 %v3, 3
  %a4 = insertvalue [6 x i64] %a3, i64 %v4, 4
  %a5 = insertvalue [6 x i64] %a4, i64 %v5, 5
  store [6 x i64] %a5, ptr %out
  ret void
}
; ---
; Variables that hold their own address, or each other's.
;> buffers.out = { type = "i32", expect = [123] }
;> launch = [{ kernel = "run", args = ["out"] }]
@self = global { ptr, i32 } { ptr @self, i32 100 }
@ping = internal global { ptr, i32 } { ptr @pong, i32 3 }
@pong = internal global { ptr, i32 } { ptr @ping, i32 20 }
define internal i32 @next_value(ptr %node) {
  %next = load volatile ptr, ptr %node
  %at = getelementptr i8, ptr %next, i64 8
  %value = load i32, ptr %at
  ret i32 %value
}
define ptx_kernel void @run(ptr %out) {
  %a = call i32 @next_value(ptr @self)
  %b = call i32 @next_value(ptr @ping)
  %c = call i32 @next_value(ptr @pong)
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  store i32 %sum, ptr %out
  ret void
}
; ---
; A table of functions that use the table.
;> buffers.out = { type = "i32", expect = [9] }
;> launch = [{ kernel = "run", args = ["out", 1] }]
@table = internal global [2 x ptr] [ptr @sum, ptr @again]
define internal i32 @again({ i8, i32 } %pair) {
  %f = load volatile ptr, ptr @table
  %r = call i32 %f({ i8, i32 } %pair)
  ret i32 %r
}
define internal i32 @sum({ i8, i32 } %pair) {
  %a = extractvalue { i8, i32 } %pair, 0
  %b = extractvalue { i8, i32 } %pair, 1
  %wide = zext i8 %a to i32
  %r = add i32 %wide, %b
  ret i32 %r
}
define ptx_kernel void @run(ptr %out, i64 %i) {
  %at = getelementptr ptr, ptr @table, i64 %i
  %f = load volatile ptr, ptr %at
  %r = call i32 %f({ i8, i32 } { i8 4, i32 5 })
  store i32 %r, ptr %out
  ret void
}
; ---
; Under an older layout an i128 is aligned to 8, in data, in code and in parameters.
;> buffers.out = { type = "i64", expect = [2, 4] }
;> variables.pair = { type = "i64", expect = [1, 2, 0] }
;> launch = [{ kernel = "run", args = ["out", [3, 4, 0]] }]
target datalayout = "e-i64:64-v16:16-v32:32-n16:32:64"
@pair = addrspace(1) global { i64, i128 } { i64 1, i128 2 }
define ptx_kernel void @run(ptr %out, { i64, i128 } %given) {
  %at = getelementptr { i64, i128 }, ptr addrspace(1) @pair, i64 0, i32 1
  %a = load i64, ptr addrspace(1) %at
  store i64 %a, ptr %out
  %field = extractvalue { i64, i128 } %given, 1
  %b = trunc i128 %field to i64
  %second = getelementptr i64, ptr %out, i64 1
  store i64 %b, ptr %second
  ret void
}
; ---
; Without a layout, an i64 is aligned to 8 as on the GPU, not to 4 as LLVM assumes.
;> buffers.data = { type = "i32", values = [1, 2, 3, 0], expect = [3, 2, 3, 0] }
;> launch = [{ kernel = "run", args = ["data"] }]
define ptx_kernel void @run(ptr %data) {
  %at = getelementptr { i32, i64 }, ptr %data, i64 0, i32 1
  %field = load i32, ptr %at
  store i32 %field, ptr %data
  ret void
}
; ---
; With 32-bit shared, constant and local pointers, each takes four bytes in memory.
;> buffers.out = { type = "i32", expect = [15] }
;> launch = [{ kernel = "run", args = ["out", 1] }]
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-n16:32:64"
@tile = internal addrspace(3) global [2 x i32] undef
@numbers = addrspace(4) global [2 x i32] [i32 3, i32 11]
@holder = addrspace(1) global { ptr addrspace(4), i32 } { ptr addrspace(4) @numbers, i32 4 }
define internal i32 @read(ptr %p) noinline {
  %value = load i32, ptr %p
  ret i32 %value
}
define ptx_kernel void @run(ptr %out, i32 %i) {
  %own = alloca [2 x i32]
  %base = load volatile ptr addrspace(4), ptr addrspace(1) @holder
  %number.at = getelementptr i32, ptr addrspace(4) %base, i32 %i
  %number = load i32, ptr addrspace(4) %number.at
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  store i32 %number, ptr addrspace(3) %slot
  %generic = addrspacecast ptr addrspace(3) %slot to ptr
  %a = call i32 @read(ptr %generic)
  %four = load i32, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @holder, i64 4)
  %mine = getelementptr i32, ptr %own, i32 %i
  store i32 %four, ptr %mine
  %b = call i32 @read(ptr %mine)
  %sum = add i32 %a, %b
  store i32 %sum, ptr %out
  ret void
}
; ---
; Every kind of variable that PTX has.
; has: \.visible \.global \.attribute\(\.managed\) \.align 4 \.u32 managed = 1;
; has: \.visible \.const \.align 8 \.f64 constant = 0d4000000000000000;
; has: \n\.shared \.align \d+ \.b8 tile\[16\];
; has: \.extern \.shared \.align 16 \.b8 dynamic\[\];
; has: \.weak \.global \.align 4 \.u32 weak = 3;
; has: \.common \.global \.align 4 \.u32 common;
; has: \.global \.align 1 \.b8 empty\[1\];
;> buffers.out = { type = "i32", expect = [4] }
;> launch = [{ kernel = "run", shared = 4, args = ["out"] }]
@managed = addrspace(1) global i32 1
@constant = addrspace(4) global double 2.0
@tile = internal addrspace(3) global [4 x i32] undef
@dynamic = external addrspace(3) global [0 x i8], align 16
@weak = weak addrspace(1) global i32 3
@common = common addrspace(1) global i32 0
@empty = addrspace(1) global {} zeroinitializer, align 1
define ptx_kernel void @run(ptr %out) {
  %a = load i32, ptr addrspace(1) @managed
  store volatile i32 %a, ptr addrspace(3) @tile
  %b = load i32, ptr addrspace(1) @weak
  store volatile i32 %b, ptr addrspace(3) @dynamic
  %c = load volatile i32, ptr addrspace(3) @tile
  %d = load volatile i32, ptr addrspace(3) @dynamic
  %sum = add i32 %c, %d
  store i32 %sum, ptr %out
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr addrspace(1) @managed, !"managed", i32 1}
; ---
; A generic variable can be managed too.
; has: \.attribute\(\.managed\) \.align 4 \.u32 managed;
@managed = global i32 0
!nvvm.annotations = !{!0}
!0 = !{ptr @managed, !"managed", i32 1}
; ---
; A huge variable that is mostly zero costs only its first bytes.
; has: big\[1073741828\] = \{7\};
@big = addrspace(1) global { i32, [1073741824 x i8] } { i32 7, [1073741824 x i8] zeroinitializer }
; ---
; error: `late` has initial values past its first 256 MiB
@late = addrspace(1) global { [1073741824 x i8], i32 } { [1073741824 x i8] zeroinitializer, i32 7 }
; ---
; error: `gap` has an initial value that PTX cannot express
; error: `into_tile` has an initial value that PTX cannot express
; error: `filled` is in shared memory, which cannot have an initial value
; error: `zeroed` is in shared memory
; error: `status` is thread-local
; error: `elsewhere` is in address space 9
@a = addrspace(1) global i32 1
@b = addrspace(1) global i32 2
@tile = addrspace(3) global i32 undef
@gap = addrspace(1) global i64 sub (i64 ptrtoint (ptr addrspace(1) @b to i64), i64 ptrtoint (ptr addrspace(1) @a to i64))
@into_tile = addrspace(1) global ptr addrspace(3) @tile
@filled = addrspace(3) global i32 1
@zeroed = addrspace(3) global i32 0
@status = thread_local global i32 0
@elsewhere = addrspace(9) global i32 0
; ---
; error: this writes to `limits` in constant memory
@limits = addrspace(4) global [2 x i32] zeroinitializer
define ptx_kernel void @run(i32 %i) {
  %at = getelementptr i32, ptr addrspacecast (ptr addrspace(4) @limits to ptr), i32 %i
  store i32 1, ptr %at
  ret void
}
; ---
; Each array fits alone. The second kernel reaches only one.
; error: kernel `both` has 65536 bytes of static shared memory, and the limit is 49152: `left` takes 32768 bytes, `right` takes
; error: the module has 65540 bytes of constant memory
; error: `table` takes 65540 bytes
; error: kernel `wide` has 40000 bytes of parameters, and the limit is 32764
; error: `deep` has 600000 bytes on its stack
@left = internal addrspace(3) global [32768 x i8] undef
@right = internal addrspace(3) global [32768 x i8] undef
@table = addrspace(4) global [65540 x i8] zeroinitializer
define internal void @touch_right() noinline {
  store volatile i8 1, ptr addrspace(3) @right
  ret void
}
define ptx_kernel void @both() {
  store volatile i8 1, ptr addrspace(3) @left
  call void @touch_right()
  ret void
}
define ptx_kernel void @wide(ptr byval([10000 x i32]) %data) {
  ret void
}
define ptx_kernel void @deep(i32 %i) {
  %own = alloca [600000 x i8]
  %at = getelementptr i8, ptr %own, i32 %i
  store volatile i8 1, ptr %at
  ret void
}
; ---
; Memory that is cleared as words and counted in as halves, against the types that the IR claims.
;> buffers.data = { type = "u16", values = [5, 5], expect = [1, 0] }
;> launch = [{ kernel = "run", args = ["data", 0, 3] }]
define ptx_kernel void @run(ptr %data, i32 %index, i32 %rounds) {
entry:
  %counter = getelementptr i16, ptr %data, i32 %index
  br label %round
round:
  %done = phi i32 [ 0, %entry ], [ %next, %round ]
  store i32 0, ptr %data, !tbaa !1
  %old = load i16, ptr %counter, !tbaa !2
  %new = add i16 %old, 1
  store i16 %new, ptr %counter, !tbaa !2
  %next = add i32 %done, 1
  %more = icmp ult i32 %next, %rounds
  br i1 %more, label %round, label %exit
exit:
  ret void
}
!0 = !{!"types"}
!1 = !{!3, !3, i64 0}
!2 = !{!4, !4, i64 0}
!3 = !{!"int", !0, i64 0}
!4 = !{!"short", !0, i64 0}
