//! As much of CUDA's driver as libomptarget's plugin uses, on top of the simulator.
//!
//! The plugin loads cubins, which the simulator cannot run. So `STAND_IN_PTX` names the PTX that the
//! cubin was made from. All work is done by the time a call returns.
//!
//! Every function trusts its pointers as the driver would, which is the reason for each `unsafe`.

#![allow(non_snake_case, clippy::missing_safety_doc)]

mod idle;

use std::ffi::{CStr, c_char, c_void};
use std::sync::{LazyLock, Mutex};

use ptx_sim::{Device, Geometry, ModuleId};

type Status = i32;
const SUCCESS: Status = 0;
const INVALID_VALUE: Status = 1;
const NOT_FOUND: Status = 500;
const LAUNCH_FAILED: Status = 719;

#[derive(Default)]
struct Driver {
    device: Device,
    module: Option<ModuleId>,
    /// A function's handle is its place here, plus 1.
    kernels: Vec<String>,
}

// SAFETY: the simulator shares nothing beyond the device, which only the lock's holder reaches.
unsafe impl Send for Driver {}

fn with_driver(work: impl FnOnce(&mut Driver) -> Result<(), Status>) -> Status {
    static DRIVER: LazyLock<Mutex<Driver>> = LazyLock::new(Mutex::default);
    work(&mut DRIVER.lock().expect("no panic under the lock")).err().unwrap_or(SUCCESS)
}

fn report(error: impl std::fmt::Display) -> Status {
    eprintln!("the stand-in for libcuda: {error}");
    LAUNCH_FAILED
}

impl Driver {
    fn module(&self) -> Result<ModuleId, Status> {
        self.module.ok_or(INVALID_VALUE)
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuDeviceGetAttribute(value: &mut i32, attribute: i32, _: i32) -> Status {
    *value = match attribute {
        // Threads in a block, and in each dimension.
        1..=3 => 1024,
        4 => 64,
        // Blocks in each dimension.
        5 => i32::MAX,
        6 | 7 => 65535,
        // Shared memory.
        8 | 97 => 48 << 10,
        // The warp's size, the multiprocessors, and the threads on each.
        10 => 32,
        16 => 2,
        39 => 2048,
        // The compute capability is 8.0.
        75 => 8,
        _ => 0,
    };
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleLoadDataEx(handle: &mut usize, image: &[u8; 4]) -> Status {
    with_driver(|driver| {
        if image != b"\x7fELF" || driver.module.is_some() {
            return Err(report("only one image can be loaded, and it must be a cubin"));
        }
        let path =
            std::env::var_os("STAND_IN_PTX").ok_or_else(|| report("STAND_IN_PTX is unset"))?;
        let ptx = std::fs::read_to_string(path).map_err(report)?;
        driver.module = Some(driver.device.load(&ptx).map_err(report)?);
        *handle = 1;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleGetFunction(out: &mut usize, _: usize, name: *const c_char) -> Status {
    // SAFETY: the name is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    with_driver(|driver| {
        driver.device.parameters(driver.module()?, &name).map_err(|_| NOT_FOUND)?;
        driver.kernels.push(name.into());
        *out = driver.kernels.len();
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuModuleGetGlobal_v2(
    address: &mut u64,
    size: &mut usize,
    _: usize,
    name: *const c_char,
) -> Status {
    // SAFETY: the name is a C string.
    let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
    with_driver(|driver| {
        let variable = driver.device.variable(driver.module()?, &name).map_err(|_| NOT_FOUND)?;
        (*address, *size) = (variable.address, variable.size);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuFuncGetParamInfo(
    function: usize,
    index: usize,
    offset: &mut usize,
    size: Option<&mut usize>,
) -> Status {
    with_driver(|driver| {
        let all = driver.device.parameters(driver.module()?, &driver.kernels[function - 1]);
        let parameter = *all.map_err(report)?.get(index).ok_or(INVALID_VALUE)?;
        *offset = parameter.offset;
        size.into_iter().for_each(|size| *size = parameter.size);
        Ok(())
    })
}

/// `CU_LAUNCH_PARAM_BUFFER_POINTER`, the buffer, `CU_LAUNCH_PARAM_BUFFER_SIZE`, and its size.
#[repr(C)]
struct ParameterBuffer<'a>(usize, *const u8, usize, &'a usize);

#[unsafe(no_mangle)]
unsafe extern "C" fn cuLaunchKernel(
    function: usize,
    grid_x: u32,
    grid_y: u32,
    grid_z: u32,
    block_x: u32,
    block_y: u32,
    block_z: u32,
    shared: u32,
    _stream: usize,
    _separate_parameters: usize,
    buffer: Option<&ParameterBuffer>,
) -> Status {
    let geometry = Geometry {
        grid: [grid_x, grid_y, grid_z],
        block: [block_x, block_y, block_z],
        cluster: None,
        dynamic_shared: shared as usize,
    };
    let parameters = match buffer {
        // SAFETY: the buffer has that many bytes.
        Some(&ParameterBuffer(1, bytes, 2, &size)) if size > 0 => unsafe {
            std::slice::from_raw_parts(bytes, size)
        },
        _ => &[],
    };
    with_driver(|driver| {
        let (module, kernel) = (driver.module()?, &driver.kernels[function - 1]);
        let result = driver.device.launch(module, kernel, &geometry, parameters);
        print!("{}", driver.device.take_output());
        result.map(drop).map_err(|error| report(format!("{kernel}: {error}")))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemAlloc_v2(address: &mut u64, size: usize) -> Status {
    with_driver(|driver| {
        *address = driver.device.alloc(size);
        // The driver promises no zeros.
        driver.device.write(*address, &vec![0xa5; size]).map_err(report)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemFree_v2(address: u64) -> Status {
    with_driver(|driver| driver.device.free(address).map_err(report))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyHtoD_v2(to: u64, from: *const u8, size: usize) -> Status {
    // SAFETY: the source has that many bytes.
    let bytes = unsafe { std::slice::from_raw_parts(from, size) };
    with_driver(|driver| driver.device.write(to, bytes).map_err(report))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyDtoH_v2(to: *mut u8, from: u64, size: usize) -> Status {
    with_driver(|driver| {
        let bytes = driver.device.read(from, size).map_err(report)?;
        // SAFETY: the destination has room for that many bytes.
        unsafe { to.copy_from(bytes.as_ptr(), size) };
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyHtoDAsync_v2(to: u64, from: *const u8, size: usize) -> Status {
    // SAFETY: both have the same contract.
    unsafe { cuMemcpyHtoD_v2(to, from, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: u64, size: usize) -> Status {
    // SAFETY: both have the same contract.
    unsafe { cuMemcpyDtoH_v2(to, from, size) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuLaunchHostFunc(
    _stream: usize,
    function: extern "C" fn(*mut c_void),
    data: *mut c_void,
) -> Status {
    function(data);
    SUCCESS
}
