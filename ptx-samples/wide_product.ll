; The 128-bit product of two numbers, as the nearest double. PTX has neither operation.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @wide_product(ptr %factors, i64 %other, ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %factor.at = getelementptr inbounds i64, ptr %factors, i32 %i
  %factor = load i64, ptr %factor.at
  %a = zext i64 %factor to i128
  %b = zext i64 %other to i128
  %product = mul i128 %a, %b
  %real = uitofp i128 %product to double
  %out.at = getelementptr inbounds double, ptr %out, i32 %i
  store double %real, ptr %out.at
  ret void
}
