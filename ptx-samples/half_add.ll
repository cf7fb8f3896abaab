; Adds pairs of half-precision numbers, two to an instruction.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @half_add(ptr %a, ptr %b) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %a.at = getelementptr inbounds <2 x half>, ptr %a, i32 %i
  %b.at = getelementptr inbounds <2 x half>, ptr %b, i32 %i
  %a.i = load <2 x half>, ptr %a.at
  %b.i = load <2 x half>, ptr %b.at
  %sum = fadd <2 x half> %a.i, %b.i
  store <2 x half> %sum, ptr %a.at
  ret void
}
