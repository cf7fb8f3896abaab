; Addresses that follow a 64-bit counter: down a column, backwards, and by a stride that is a
; parameter. The first round's address is out of bounds for the access that it skips.
;> buffers.data = { type = "i32", count = 64, ramp = [0, 1] }
;> buffers.out = { type = "i32", expect = [70, 305, 18, 60] }
;> launch = [{ kernel = "run", args = ["data", "out", 5, 3] }]
define ptx_kernel void @run(ptr %data, ptr %out, i64 %count, i64 %stride) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %column = phi i32 [ 0, %entry ], [ %column.next, %latch ]
  %back = phi i32 [ 0, %entry ], [ %back.next, %latch ]
  %strided = phi i32 [ 0, %entry ], [ %strided.next, %latch ]
  %in.column = getelementptr inbounds [6 x i32], ptr %data, i64 %i, i64 2
  %a = load i32, ptr %in.column
  %column.next = add i32 %column, %a
  %from.end = sub i64 63, %i
  %in.back = getelementptr inbounds i32, ptr %data, i64 %from.end
  %b = load i32, ptr %in.back
  %back.next = add i32 %back, %b
  %is.first = icmp eq i64 %i, 0
  br i1 %is.first, label %latch, label %later
later:
  %before = sub i64 %i, 1
  %index = mul i64 %stride, %before
  %in.stride = getelementptr inbounds i32, ptr %data, i64 %index
  %c = load i32, ptr %in.stride
  br label %latch
latch:
  %term = phi i32 [ 0, %loop ], [ %c, %later ]
  %strided.next = add i32 %strided, %term
  %next = add i64 %i, 1
  %goes.on = icmp slt i64 %next, %count
  br i1 %goes.on, label %loop, label %done
done:
  ; After the loop, an address is that of the last round.
  %again = getelementptr i32, ptr %in.back, i64 1
  %last = load i32, ptr %again
  %v0 = insertelement <4 x i32> poison, i32 %column.next, i32 0
  %v1 = insertelement <4 x i32> %v0, i32 %back.next, i32 1
  %v2 = insertelement <4 x i32> %v1, i32 %strided.next, i32 2
  %v3 = insertelement <4 x i32> %v2, i32 %last, i32 3
  store <4 x i32> %v3, ptr %out
  ret void
}
; ---
; A struct that a loop carries, with fields that change places and one that stays.
;> buffers.out = { type = "i32", expect = [13, 21, 7, 6] }
;> launch = [{ kernel = "run", args = ["out", 6] }]
%state = type { i32, i32, i32, i32 }
define ptx_kernel void @run(ptr %out, i32 %count) {
entry:
  br label %loop
loop:
  %now = phi %state [ { i32 1, i32 1, i32 7, i32 0 }, %entry ], [ %next, %loop ]
  %a = extractvalue %state %now, 0
  %b = extractvalue %state %now, 1
  %round = extractvalue %state %now, 3
  %sum = add i32 %a, %b
  %round.next = add i32 %round, 1
  %overwritten = insertvalue %state %now, i32 -1, 1
  %one = insertvalue %state %overwritten, i32 %b, 0
  %two = insertvalue %state %one, i32 %sum, 1
  %next = insertvalue %state %two, i32 %round.next, 3
  %goes.on = icmp slt i32 %round.next, %count
  br i1 %goes.on, label %loop, label %done
done:
  store %state %next, ptr %out
  ret void
}
; ---
; Fields of a slot that is written whole, on one path and on the other.
;> buffers.taken = { type = "i64", expect = [5, 9] }
;> buffers.skipped = { type = "i64", expect = [1, 3] }
;> launch = [{ kernel = "run", args = ["taken", 9] }, { kernel = "run", args = ["skipped", 0] }]
%view = type { i64, [2 x i64] }
define ptx_kernel void @run(ptr %out, i64 %size) {
entry:
  %slot = alloca %view
  store %view { i64 1, [2 x i64] [i64 2, i64 3] }, ptr %slot
  %is.empty = icmp eq i64 %size, 0
  br i1 %is.empty, label %read, label %write
write:
  %new = insertvalue %view { i64 5, [2 x i64] [i64 6, i64 7] }, i64 %size, 1, 1
  store %view %new, ptr %slot
  br label %read
read:
  %at.first = getelementptr %view, ptr %slot, i32 0, i32 0
  %first = load i64, ptr %at.first
  %at.shape = getelementptr %view, ptr %slot, i32 0, i32 1
  %at.last = getelementptr [2 x i64], ptr %at.shape, i32 0, i32 1
  %last = load i64, ptr %at.last
  store i64 %first, ptr %out
  %out.1 = getelementptr i64, ptr %out, i32 1
  store i64 %last, ptr %out.1
  ret void
}
; ---
; libdevice is inlined wherever its call stands: before a loop, in one with a count, and in one
; without.
; lacks: call\.uni.*__nv_
;> buffers.out = { type = "f64", expect = [2.718281828459045, 10.107337927389695, 2.70805020110221], tolerance = 1e-14 }
;> launch = [{ kernel = "run", args = ["out", 1.0, 6.0] }]
declare double @__nv_exp(double)
declare double @__nv_log(double)
define ptx_kernel void @run(ptr %out, double %one, double %end) {
entry:
  %e = call double @__nv_exp(double %one)
  store double %e, ptr %out
  br label %counted
counted:
  %i = phi i32 [ 1, %entry ], [ %i.next, %counted ]
  %x = phi double [ %one, %entry ], [ %x.next, %counted ]
  %sum = phi double [ 0.0, %entry ], [ %sum.next, %counted ]
  %power = call double @__nv_exp(double %x)
  %sum.next = fadd double %sum, %power
  %x.next = fadd double %x, %one
  %i.next = add i32 %i, 1
  %again = icmp ult i32 %i, 2
  br i1 %again, label %counted, label %open
open:
  %y = phi double [ %x.next, %counted ], [ %y.next, %open ]
  %logs = phi double [ 0.0, %counted ], [ %logs.next, %open ]
  %log = call double @__nv_log(double %y)
  %logs.next = fadd double %logs, %log
  %y.next = fadd double %y, 2.0
  %more = fcmp olt double %y.next, %end
  br i1 %more, label %open, label %done
done:
  %out.1 = getelementptr double, ptr %out, i32 1
  store double %sum.next, ptr %out.1
  %out.2 = getelementptr double, ptr %out, i32 2
  store double %logs.next, ptr %out.2
  ret void
}
