; out[i] = 1 / (1 + exp(-in[i])). llvm.exp comes from libdevice, and the division is IEEE.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @sigmoid(ptr %in, ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %in.at = getelementptr inbounds float, ptr %in, i32 %i
  %x = load float, ptr %in.at
  %minus = fneg float %x
  %power = call float @llvm.exp.f32(float %minus)
  %divisor = fadd float %power, 1.0
  %y = fdiv float 1.0, %divisor
  %out.at = getelementptr inbounds float, ptr %out, i32 %i
  store float %y, ptr %out.at
  ret void
}
