; Scales an RGBA pixel by a struct that is passed by value. Four aligned loads become one.
target triple = "nvptx64-nvidia-cuda"

%Gain = type { float, float }

define ptx_kernel void @brighten(ptr align 16 %pixels, ptr byval(%Gain) %gain) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %factor = load float, ptr %gain
  %bias.at = getelementptr inbounds %Gain, ptr %gain, i32 0, i32 1
  %bias = load float, ptr %bias.at
  %pixel.at = getelementptr inbounds [4 x float], ptr %pixels, i32 %i
  %pixel = load [4 x float], ptr %pixel.at, align 16
  %r = extractvalue [4 x float] %pixel, 0
  %g = extractvalue [4 x float] %pixel, 1
  %b = extractvalue [4 x float] %pixel, 2
  %r.new = call float @llvm.fma.f32(float %r, float %factor, float %bias)
  %g.new = call float @llvm.fma.f32(float %g, float %factor, float %bias)
  %b.new = call float @llvm.fma.f32(float %b, float %factor, float %bias)
  %with.r = insertvalue [4 x float] %pixel, float %r.new, 0
  %with.g = insertvalue [4 x float] %with.r, float %g.new, 1
  %with.b = insertvalue [4 x float] %with.g, float %b.new, 2
  store [4 x float] %with.b, ptr %pixel.at, align 16
  ret void
}
