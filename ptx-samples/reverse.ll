; Each block of 256 threads reverses its part of the data, through shared memory and a barrier.
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [256 x i32] undef

define ptx_kernel void @reverse(ptr %data) "nvvm.reqntid"="256" {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %data.at = getelementptr inbounds i32, ptr %data, i32 %i
  %mine = load i32, ptr %data.at
  %slot = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %thread
  store i32 %mine, ptr addrspace(3) %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %opposite = sub i32 255, %thread
  %other.slot = getelementptr inbounds i32, ptr addrspace(3) @tile, i32 %opposite
  %other = load i32, ptr addrspace(3) %other.slot
  store i32 %other, ptr %data.at
  ret void
}
