; printf, puts and putchar reach the driver, and small arguments are promoted.
;> launch = [{ kernel = "run", args = [-3, 2.5], prints = "-3 2.500000 ok 1099511627776\nok\n!" }]
@format = private constant [15 x i8] c"%d %f %s %lld\0A\00"
@word = private addrspace(4) constant [3 x i8] c"ok\00"
declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare i32 @putchar(i32)
define ptx_kernel void @run(i16 %n, float %x) {
  %a = call i32 (ptr, ...) @printf(ptr @format, i16 %n, float %x, ptr addrspace(4) @word, i64 1099511627776)
  %b = call i32 @puts(ptr addrspacecast (ptr addrspace(4) @word to ptr))
  %c = call i32 @putchar(i32 33)
  ret void
}
; ---
;> launch = [{ kernel = "check", args = [1] }, { kernel = "check", args = [-1], fault = "n >= 0" }]
@test = private constant [7 x i8] c"n >= 0\00"
declare void @__assert_fail(ptr, ptr, i32, ptr)
define ptx_kernel void @check(i32 %n) {
  %is.bad = icmp slt i32 %n, 0
  br i1 %is.bad, label %fail, label %done
fail:
  call void @__assert_fail(ptr @test, ptr @test, i32 12, ptr @test)
  unreachable
done:
  ret void
}
; ---
;> launch = [{ kernel = "run", fault = "trap" }]
declare void @abort()
define ptx_kernel void @run() {
  call void @abort()
  ret void
}
