; Counts bytes into 256 bins. The atomic keeps its ordering and its scope.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @histogram(ptr %bytes, ptr %bins) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %byte.at = getelementptr inbounds i8, ptr %bytes, i32 %i
  %byte = load i8, ptr %byte.at
  %bin = zext i8 %byte to i64
  %bin.at = getelementptr inbounds i32, ptr %bins, i64 %bin
  %before = atomicrmw add ptr %bin.at, i32 1 syncscope("device") monotonic
  ret void
}
