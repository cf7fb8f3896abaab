; Every lane gets the sum of its warp. The loop is unrolled, and the helper inlined.
target triple = "nvptx64-nvidia-cuda"

define internal i32 @sum_over_warp(i32 %value) {
entry:
  br label %round

round:
  %distance = phi i32 [ 16, %entry ], [ %half, %round ]
  %partial = phi i32 [ %value, %entry ], [ %sum, %round ]
  %theirs = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 -1, i32 %partial, i32 %distance, i32 31)
  %sum = add i32 %partial, %theirs
  %half = lshr i32 %distance, 1
  %more = icmp ne i32 %half, 0
  br i1 %more, label %round, label %done

done:
  ret i32 %sum
}

define ptx_kernel void @warp_sum(ptr %data) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %data.at = getelementptr inbounds i32, ptr %data, i32 %i
  %value = load i32, ptr %data.at
  %total = call i32 @sum_over_warp(i32 %value)
  store i32 %total, ptr %data.at
  ret void
}
