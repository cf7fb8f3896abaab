; C's printf becomes a call to the driver's vprintf.
target triple = "nvptx64-nvidia-cuda"

@format = private constant [22 x i8] c"hello from thread %d\0A\00"

declare i32 @printf(ptr, ...)

define ptx_kernel void @hello() {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %printed = call i32 (ptr, ...) @printf(ptr @format, i32 %thread)
  ret void
}
