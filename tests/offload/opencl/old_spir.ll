; SPIR 1.2 as older front ends wrote it: typed pointers, metadata in a list, and other manglings.
target datalayout = "e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024"
target triple = "spir-unknown-unknown"

%opencl.image2d_t = type opaque

define spir_kernel void @old(%opencl.image2d_t addrspace(1)* %image, float addrspace(2)* %in, i32 addrspace(1)* %out) {
  %id = call spir_func i32 @_Z13get_global_idj(i32 0)
  %four = call spir_func <4 x float> @_Z6vload4jPKU3AS2f(i32 %id, float addrspace(2)* %in)
  %texel = call spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(%opencl.image2d_t addrspace(1)* %image, i32 18, <2 x i32> <i32 9, i32 1>)
  %less = call spir_func <4 x i8> @_Z6islessDv4_fS_(<4 x float> %four, <4 x float> %texel)
  %bits = bitcast <4 x i8> %less to i32
  %before = call spir_func i32 @_Z10atomic_addPVU3AS1ii(i32 addrspace(1)* %out, i32 %bits)
  ret void
}

declare spir_func i32 @_Z13get_global_idj(i32)
declare spir_func <4 x float> @_Z6vload4jPKU3AS2f(i32, float addrspace(2)*)
declare spir_func <4 x float> @_Z11read_imagef11ocl_image2d11ocl_samplerDv2_i(%opencl.image2d_t addrspace(1)*, i32, <2 x i32>)
declare spir_func <4 x i8> @_Z6islessDv4_fS_(<4 x float>, <4 x float>)
declare spir_func i32 @_Z10atomic_addPVU3AS1ii(i32 addrspace(1)*, i32)

!opencl.kernels = !{!0}
!0 = !{void (%opencl.image2d_t addrspace(1)*, float addrspace(2)*, i32 addrspace(1)*)* @old, !1, !2, !3}
!1 = !{!"kernel_arg_addr_space", i32 1, i32 2, i32 1}
!2 = !{!"kernel_arg_access_qual", !"read_only", !"none", !"none"}
!3 = !{!"kernel_arg_type", !"image2d_t", !"float*", !"int*"}
