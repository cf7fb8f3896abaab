//! Compiles a kernel, specialised for one factor, and launches it through cudarc.

use std::error::Error;

use cudarc::driver::sys::{CUdevice_attribute, is_culib_present};
use cudarc::driver::{CudaContext, LaunchConfig, PushKernelArg};
use cudarc::nvrtc::Ptx;
use llptx::{Arch, Compiler, Input, Options, Output};

const SCALE: &str = "
@factor = external constant float

define ptx_kernel void @scale(ptr %values) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr float, ptr %values, i32 %thread
  %value = load float, ptr %at
  %factor = load float, ptr @factor
  %scaled = fmul float %value, %factor
  store float %scaled, ptr %at
  ret void
}";

fn compile(arch: Arch) -> Result<Output, llptx::Error> {
    let options = Options::new(arch).constant("factor", 2.5);
    Compiler::new().compile(&[Input::new("scale.ll", SCALE.as_bytes())], &options)
}

fn main() -> Result<(), Box<dyn Error>> {
    // SAFETY: loading NVIDIA's driver has no preconditions.
    let has_driver = unsafe { is_culib_present() };
    let Some(gpu) = has_driver.then(|| CudaContext::new(0).ok()).flatten() else {
        print!("{}", compile(Arch::default())?.ptx());
        println!("There is no NVIDIA driver or no GPU, so this kernel was not launched.");
        return Ok(());
    };
    let major = gpu.attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
    let minor = gpu.attribute(CUdevice_attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
    let runs =
        |arch: &Arch| arch.is_portable() && i64::from(arch.number()) <= (major * 10 + minor).into();
    let output = compile(Arch::all().filter(runs).last().unwrap_or_default())?;

    let module = gpu.load_module(Ptx::from_src(output.ptx()))?;
    let kernel = module.load_function(&output.kernels[0].symbol.ptx_name)?;
    let stream = gpu.default_stream();
    let mut values = stream.clone_htod(&[1.0f32, 2.0, 3.0, 4.0])?;
    let shape = LaunchConfig { grid_dim: (1, 1, 1), block_dim: (4, 1, 1), shared_mem_bytes: 0 };
    // SAFETY: the kernel takes one pointer, and each of the four threads uses one value.
    unsafe { stream.launch_builder(&kernel).arg(&mut values).launch(shape)? };
    println!("{:?}", stream.clone_dtoh(&values)?);
    Ok(())
}
