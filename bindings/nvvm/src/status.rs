//! `nvvmResult`

use std::ffi::{CStr, c_int};

macro_rules! statuses {
    ($($variant:ident = $name:literal,)*) => {
        /// Numbered from 0.
        #[derive(Clone, Copy, PartialEq, Eq)]
        #[repr(C)]
        pub enum Status { $($variant),* }

        const ALL: &[(Status, &CStr)] = &[$((Status::$variant, $name)),*];
    };
}

statuses! {
    Success = c"NVVM_SUCCESS",
    OutOfMemory = c"NVVM_ERROR_OUT_OF_MEMORY",
    ProgramCreationFailure = c"NVVM_ERROR_PROGRAM_CREATION_FAILURE",
    IrVersionMismatch = c"NVVM_ERROR_IR_VERSION_MISMATCH",
    InvalidInput = c"NVVM_ERROR_INVALID_INPUT",
    InvalidProgram = c"NVVM_ERROR_INVALID_PROGRAM",
    InvalidIr = c"NVVM_ERROR_INVALID_IR",
    InvalidOption = c"NVVM_ERROR_INVALID_OPTION",
    NoModuleInProgram = c"NVVM_ERROR_NO_MODULE_IN_PROGRAM",
    Compilation = c"NVVM_ERROR_COMPILATION",
    Cancelled = c"NVVM_ERROR_CANCELLED",
}

impl Status {
    fn find(code: c_int) -> Option<(Self, &'static CStr)> {
        ALL.get(usize::try_from(code).ok()?).copied()
    }

    pub fn from_code(code: c_int) -> Self {
        Self::find(code).map_or(Self::Compilation, |(status, _)| status)
    }

    pub fn name(code: c_int) -> &'static CStr {
        Self::find(code).map_or(c"NVVM_ERROR not found", |(_, name)| name)
    }
}
