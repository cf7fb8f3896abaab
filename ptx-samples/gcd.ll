; Euclid's algorithm as a device function that other modules can call. Its recursion becomes a loop.
target triple = "nvptx64-nvidia-cuda"

define i32 @euclid(i32 %a, i32 %b) noinline {
entry:
  %is.done = icmp eq i32 %b, 0
  br i1 %is.done, label %done, label %again

again:
  %rest = urem i32 %a, %b
  %divisor = call i32 @euclid(i32 %b, i32 %rest)
  ret i32 %divisor

done:
  ret i32 %a
}

define ptx_kernel void @gcd(ptr %data, i32 %other) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %data.at = getelementptr inbounds i32, ptr %data, i32 %i
  %value = load i32, ptr %data.at
  %divisor = call i32 @euclid(i32 %value, i32 %other)
  store i32 %divisor, ptr %data.at
  ret void
}
