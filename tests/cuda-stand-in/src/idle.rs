//! The calls that have a fixed answer. The plugin wants all of them to exist. Their unread
//! arguments are left out, which the C calling convention allows.

use std::ffi::c_char;

use crate::{SUCCESS, Status};

const NOT_SUPPORTED: Status = 801;

macro_rules! returning {
    ($status:expr => $($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Status {
            $status
        }
    )*};
}

/// Each writes a value through its first argument.
macro_rules! answering {
    ($($name:ident: $ty:ty = $value:expr,)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(answer: &mut $ty) -> Status {
            *answer = $value;
            SUCCESS
        }
    )*};
}

returning! { SUCCESS =>
    cuInit cuCtxSetCurrent cuCtxSetLimit cuDevicePrimaryCtxRelease_v2 cuDevicePrimaryCtxSetFlags_v2
    cuEventDestroy cuEventQuery cuEventRecord cuEventSynchronize cuFuncSetAttribute cuModuleUnload
    cuStreamDestroy_v2 cuStreamQuery cuStreamSynchronize cuStreamWaitEvent
}

returning! { NOT_SUPPORTED =>
    cuCtxEnablePeerAccess cuDeviceCanAccessPeer cuMemAllocAsync cuMemAllocHost_v2 cuMemAllocManaged
    cuMemFreeAsync cuMemFreeHost cuMemcpyDtoDAsync_v2 cuMemcpyPeerAsync cuMemsetD8Async
    cuMemsetD16Async cuMemsetD32Async cuMemsetD2D8Async cuMemsetD2D16Async cuMemsetD2D32Async
    cuOccupancyMaxPotentialBlockSize cuStreamAddCallback cuMemAddressReserve cuMemAddressFree
    cuMemCreate cuMemGetAllocationGranularity cuMemGetInfo cuMemMap cuMemRelease cuMemSetAccess
    cuMemUnmap
}

answering! {
    cuCtxGetDevice: i32 = 0,
    cuCtxGetLimit: usize = 8 << 20,
    cuDeviceGet: i32 = 0,
    cuDeviceGetCount: i32 = 1,
    cuDeviceGetName: [u8; 10] = *b"simulator\0",
    cuDeviceGetUuid: [u8; 16] = [1; 16],
    cuDevicePrimaryCtxRetain: usize = 1,
    cuDeviceTotalMem_v2: usize = 1 << 30,
    cuDriverGetVersion: i32 = 13000,
    cuEventCreate: usize = 1,
    // Only the most threads in a block is asked for.
    cuFuncGetAttribute: i32 = 1024,
    cuStreamCreate: usize = 1,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuDevicePrimaryCtxGetState(
    _: i32,
    flags: &mut u32,
    active: &mut i32,
) -> Status {
    (*flags, *active) = (0, 0);
    SUCCESS
}

#[unsafe(no_mangle)]
unsafe extern "C" fn cuGetErrorString(_: Status, text: &mut *const c_char) -> Status {
    *text = c"an error in the stand-in for libcuda".as_ptr();
    SUCCESS
}
