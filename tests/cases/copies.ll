; A large array moves by a loop.
; lacks: (?s)(st\..*){20}
;> buffers.from = { type = "u32", count = 100000, ramp = [0, 1] }
;> buffers.to = { type = "u32", count = 100000 }
;> buffers.out = { type = "u32", expect = [99999] }
;> launch = [{ kernel = "copy", args = ["from", "to"] }, { kernel = "last", args = ["to", "out"] }]
define ptx_kernel void @copy(ptr %from, ptr %to) {
  %all = load [100000 x i32], ptr %from
  store [100000 x i32] %all, ptr %to
  ret void
}
define ptx_kernel void @last(ptr %data, ptr %out) {
  %at = getelementptr i32, ptr %data, i32 99999
  %value = load i32, ptr %at
  store i32 %value, ptr %out
  ret void
}
; ---
; A large value keeps what it was when memory changes, through calls, choices and loops.
; lacks: (?s)(st\.(global|local)?\.?b.*){200}
;> buffers.data = { type = "u32", count = 1000, ramp = [0, 1] }
;> buffers.out = { type = "u32", expect = [999, 10, 0] }
;> launch = [{ kernel = "run", args = ["data", "out", 3] }]
%Row = type [1000 x i32]
define %Row @bump(%Row %row) noinline {
  %x = extractvalue %Row %row, 7
  %y = add i32 %x, 1
  %new = insertvalue %Row %row, i32 %y, 7
  ret %Row %new
}
define ptx_kernel void @run(ptr %data, ptr %out, i32 %n) {
entry:
  %first = load %Row, ptr %data
  store %Row zeroinitializer, ptr %data
  br label %loop
loop:
  %row = phi %Row [ %first, %entry ], [ %bumped, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %bumped = call %Row @bump(%Row %row)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %is.three = icmp eq i32 %n, 3
  %chosen = select i1 %is.three, %Row %bumped, %Row %first
  %a = extractvalue %Row %first, 999
  %b = extractvalue %Row %chosen, 7
  %c.at = getelementptr i32, ptr %data, i32 500
  %c = load i32, ptr %c.at
  %r0 = insertvalue [3 x i32] poison, i32 %a, 0
  %r1 = insertvalue [3 x i32] %r0, i32 %b, 1
  %r2 = insertvalue [3 x i32] %r1, i32 %c, 2
  store [3 x i32] %r2, ptr %out
  ret void
}
; ---
; An aligned copy or fill of any length moves whole words, and then the last bytes.
; has: st\.(global\.)?b32
;> buffers.from = { type = "u8", count = 8, ramp = [1, 1] }
;> buffers.to = { type = "u8", expect = [1, 2, 3, 4, 5, 6, 7, 0] }
;> buffers.filled = { type = "u8", expect = [9, 9, 9, 9, 9, 9, 9, 0] }
;> launch = [{ kernel = "run", args = ["from", "to", "filled", 0] }, { kernel = "run", args = ["from", "to", "filled", 7] }]
define ptx_kernel void @run(ptr %from, ptr %to, ptr %filled, i32 %n) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %to, ptr align 4 %from, i32 %n, i1 false)
  call void @llvm.memset.p0.i32(ptr align 4 %filled, i8 9, i32 %n, i1 false)
  ret void
}
; ---
; Element-wise atomic moves, in both directions over the same memory.
; lacks: (ld|st)\S*\.b8
;> buffers.up = { type = "u16", values = [1, 2, 3, 4], expect = [1, 1, 2, 3] }
;> buffers.down = { type = "u16", values = [1, 2, 3, 4], expect = [2, 3, 4, 4] }
;> buffers.other = { type = "u16", expect = [257, 257, 257, 2, 3, 4] }
;> launch = [{ kernel = "run", args = ["up", "down", "other", 6] }]
define ptx_kernel void @run(ptr %up, ptr %down, ptr %other, i64 %n) {
  %up.1 = getelementptr i16, ptr %up, i32 1
  call void @llvm.memmove.element.unordered.atomic.p0.p0.i64(ptr align 2 %up.1, ptr align 2 %up, i64 %n, i32 2)
  %down.1 = getelementptr i16, ptr %down, i32 1
  call void @llvm.memmove.element.unordered.atomic.p0.p0.i64(ptr align 2 %down, ptr align 2 %down.1, i64 %n, i32 2)
  call void @llvm.memset.element.unordered.atomic.p0.i64(ptr align 2 %other, i8 1, i64 %n, i32 2)
  %other.3 = getelementptr i16, ptr %other, i32 3
  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i64(ptr align 2 %other.3, ptr align 2 %down, i64 %n, i32 2)
  ret void
}
; ---
; A loaded value is what memory held then, not when it is stored.
;> buffers.data = { type = "u32", count = 32, values = 1 }
;> buffers.copy = { type = "u32", count = 32, expect = [1] }
;> launch = [{ kernel = "run", args = ["data", "copy"] }]
define ptx_kernel void @run(ptr %data, ptr %copy) {
  %before = load <32 x i32>, ptr %data
  store i32 2, ptr %data
  store <32 x i32> %before, ptr %copy
  ret void
}
; ---
; A move of any length, over the same memory.
;> buffers.data = { type = "u8", values = [1, 2, 3, 4, 5], expect = [1, 1, 2, 3, 5] }
;> launch = [{ kernel = "run", args = ["data", 3] }]
define ptx_kernel void @run(ptr %data, i64 %n) {
  %next = getelementptr i8, ptr %data, i32 1
  call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %data, i64 %n, i1 false)
  ret void
}
