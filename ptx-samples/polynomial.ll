; Horner's rule over coefficients in constant memory, which the host may replace.
target triple = "nvptx64-nvidia-cuda"

@coefficients = addrspace(4) externally_initialized global [4 x double] [double 0.5, double -2.0, double 3.0, double 1.0]

define ptx_kernel void @polynomial(ptr %data) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %width = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %width
  %i = add i32 %first, %thread
  %data.at = getelementptr inbounds double, ptr %data, i32 %i
  %x = load double, ptr %data.at
  br label %term

term:
  %k = phi i64 [ 0, %entry ], [ %k.next, %term ]
  %value = phi double [ 0.0, %entry ], [ %value.next, %term ]
  %c.at = getelementptr inbounds double, ptr addrspace(4) @coefficients, i64 %k
  %c = load double, ptr addrspace(4) %c.at
  %value.next = call double @llvm.fma.f64(double %value, double %x, double %c)
  %k.next = add i64 %k, 1
  %more = icmp ult i64 %k.next, 4
  br i1 %more, label %term, label %done

done:
  store double %value.next, ptr %data.at
  ret void
}
