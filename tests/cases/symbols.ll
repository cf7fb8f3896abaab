; An undefined weak symbol is null, in code and in data.
;> buffers.out = { type = "u8", values = [9, 9], expect = [0, 0] }
;> launch = [{ kernel = "run", args = ["out"] }]
@optional = extern_weak addrspace(1) global i32
@hooks = global ptr @hook
declare extern_weak void @hook()
define ptx_kernel void @run(ptr %out) {
  %has.variable = icmp ne ptr addrspace(1) @optional, null
  %a = zext i1 %has.variable to i8
  store i8 %a, ptr %out
  %stored = load volatile ptr, ptr @hooks
  %has.hook = icmp ne ptr %stored, null
  %b = zext i1 %has.hook to i8
  %second = getelementptr i8, ptr %out, i32 1
  store i8 %b, ptr %second
  ret void
}
; ---
; Aliases of kernels, functions and variables, of each other, and into the middle of a variable.
; has: \.visible \.func\s+\([^)]*\) double_it\(
; has: \.visible \.global \.align 4 \.b8 numbers\[8\]
;> buffers.out = { type = "i32", values = [1], expect = [1100] }
;> launch = [{ kernel = "first", args = ["out"] }, { kernel = "second", args = ["out"] }]
@storage = internal addrspace(1) global [2 x i32] [i32 3, i32 274]
@numbers = alias [2 x i32], ptr addrspace(1) @storage
@last = internal alias i32, getelementptr (i32, ptr addrspace(1) @numbers, i32 1)
@double_it = alias i32 (i32), ptr @twice
@chained = internal alias i32 (i32), ptr @double_it
@first = alias void (ptr), ptr @body
@second = alias void (ptr), ptr @body
define i32 @twice(i32 %x) noinline {
  %r = shl i32 %x, 1
  ret i32 %r
}
define internal ptx_kernel void @body(ptr %out) {
  %x = load i32, ptr %out
  %y = load volatile i32, ptr addrspace(1) @last
  store volatile i32 0, ptr addrspace(1) @last
  %sum = add i32 %x, %y
  %r = call i32 @chained(i32 %sum)
  store i32 %r, ptr %out
  ret void
}
; ---
; warning: the host finds `total` only through `counter`
@counter = addrspace(1) global i32 3
@total = alias i32, ptr addrspace(1) @counter
; ---
; Names that PTX cannot spell, that it reserves, or that would collide.
; warning: kernel `my kernel` is named `my_$20_kernel` in the PTX
; has: \.visible \.global \.align 4 \.u32 a_\$_b = 2;
; has: \.visible \.global \.align 4 \.u32 a_\$_b\$1 = 1;
;> buffers.out = { type = "i32", expect = [127] }
;> launch = [{ kernel = "my_$20_kernel", args = ["out"] }]
@a.b = global i32 1
@"a_$_b" = global i32 2
@WARP_SZ = internal global i32 4
@"7\0A;\22\FF" = global i32 8
@0 = global i32 16
@param0 = global i32 32
@read_param_0 = global i32 64
define internal i32 @read(ptr %p, i32 %sum) noinline {
  %value = load volatile i32, ptr %p
  %other = load volatile i32, ptr @read_param_0
  %a = or i32 %sum, %value
  %b = or i32 %a, %other
  ret i32 %b
}
define ptx_kernel void @"my kernel"(ptr %out) {
  %a = call i32 @read(ptr @a.b, i32 0)
  %b = call i32 @read(ptr @"a_$_b", i32 %a)
  %c = call i32 @read(ptr @WARP_SZ, i32 %b)
  %d = call i32 @read(ptr @"7\0A;\22\FF", i32 %c)
  %e = call i32 @read(ptr @0, i32 %d)
  %f = call i32 @read(ptr @param0, i32 %e)
  store i32 %f, ptr %out
  ret void
}
; ---
; Constructors run in the order of their priorities, loops and calls included.
;> variables.squares = { type = "i32", expect = [100, 101, 104, 109, 116] }
;> launch = [{ kernel = "run" }]
@base = internal global i32 0
@squares = addrspace(1) externally_initialized global [5 x i32] zeroinitializer
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @fill, ptr null }, { i32, ptr, ptr } { i32 100, ptr @set_base, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @clear, ptr null }]
define internal void @set_base() {
  store i32 100, ptr @base
  ret void
}
define internal void @clear() {
  store i32 0, ptr addrspace(1) @squares
  ret void
}
define internal i32 @entry(i32 %i) {
  %base = load i32, ptr @base
  %square = mul i32 %i, %i
  %r = add i32 %base, %square
  ret i32 %r
}
define internal void @fill() {
start:
  br label %loop
loop:
  %i = phi i32 [ 0, %start ], [ %next, %loop ]
  %value = call i32 @entry(i32 %i)
  %at = getelementptr i32, ptr addrspacecast (ptr addrspace(1) @squares to ptr), i32 %i
  store i32 %value, ptr %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}
define ptx_kernel void @run() {
  ret void
}
; ---
; error: the constructor `seed_clock` cannot be run at compile time
; error: undefined function `missing`
@seed = global i64 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @seed_clock, ptr null }]
declare void @missing()
define internal void @seed_clock() {
  %now = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  store i64 %now, ptr @seed
  ret void
}
define ptx_kernel void @run() {
  call void @missing()
  ret void
}
; ---
; Each error has its line, its source line and its path from the kernel, whatever was inlined.
; error: undefined function `sensor::read(int)`
; error: --> <stdin>:11:
; error: in `helper` (probe.cu:31), called from kernel `run` (probe.cu:40)
; error: `-c`
; error: undefined variable `gain`
; error: `llvm.nvvm.made.up` is not an intrinsic
@gain = external global i32
declare i32 @_ZN6sensor4readEi(i32)
define internal i32 @helper(i32 %x) !dbg !4 {
  %r = call i32 @_ZN6sensor4readEi(i32 %x), !dbg !6
  ret i32 %r
}
declare void @llvm.nvvm.made.up()
define ptx_kernel void @run(ptr %out) !dbg !5 {
  %x = load i32, ptr @gain
  %r = call i32 @helper(i32 %x), !dbg !7
  store i32 %r, ptr %out
  call void @llvm.nvvm.made.up()
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "probe.cu", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "helper", file: !1, line: 30, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "run", file: !1, line: 39, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocation(line: 31, scope: !4)
!7 = !DILocation(line: 40, scope: !5)
; ---
; flags: -c
; has: \.extern \.func\s+later
; has: \.extern \.global \.align 4 \.u32 gain;
@gain = external global i32
declare void @later(i32)
define ptx_kernel void @run() {
  %x = load i32, ptr @gain
  call void @later(i32 %x)
  ret void
}
; ---
; Linkage is kept, and a kernel stays even if nothing can see it.
; has: \.visible \.func unused\(
; has: \.weak \.func replaceable\(
; has: \.weak \.entry instance\(
; has: \n\.entry hidden\(
; lacks: dead
define void @unused() {
  ret void
}
define weak void @replaceable() {
  ret void
}
define internal void @dead() {
  ret void
}
define linkonce_odr ptx_kernel void @instance() {
  ret void
}
define internal ptx_kernel void @hidden() {
  ret void
}
; ---
; The host may still write a variable that a kernel reads.
; flags: --whole-program
; has: \.visible \.const \.align 4 \.u32 scale = 1;
; has: ld\.const
; lacks: unused
@scale = addrspace(4) global i32 1
@unused_table = global i32 2
declare void @missing()
define void @unused() {
  call void @missing()
  ret void
}
define ptx_kernel void @run(ptr %out) {
  %x = load i32, ptr addrspace(4) @scale
  store i32 %x, ptr %out
  ret void
}
; ---
; flags: --export wanted --export helper
; has: \.entry wanted
; has: \.weak \.func helper
; lacks: other
define linkonce_odr void @helper() {
  ret void
}
define ptx_kernel void @wanted() {
  ret void
}
define ptx_kernel void @other() {
  ret void
}
; ---
; flags: --export wantde
; error: did you mean `wanted`?
define ptx_kernel void @wanted() {
  ret void
}
; ---
; error: `chosen` is an ifunc
@chosen = ifunc void (), ptr @resolve
define internal ptr @resolve() {
  ret ptr null
}
define ptx_kernel void @run() {
  call void @chosen()
  ret void
}
