//! Architectures, PTX versions and their limits.

mod arch;
mod version;

pub use arch::Arch;
pub use version::PtxVersion;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ParseTargetError(String);

/// What a compile writes code for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub arch: Arch,
    pub ptx: PtxVersion,
}

impl Target {
    /// What a kernel may declare; more must be asked for at launch.
    pub const STATIC_SHARED_LIMIT: u64 = 48 << 10;
    pub const CONSTANT_LIMIT: u64 = 64 << 10;
    pub const LOCAL_LIMIT: u64 = 512 << 10;

    /// Whether the GPU is at least `sm_{number}`, and PTX at least `ptx` tenths.
    pub fn has(self, number: u32, ptx: u32) -> bool {
        self.arch.number() >= number && self.ptx.tenths() >= ptx
    }

    /// The bytes that a kernel's parameters may take.
    pub fn parameter_limit(self) -> u64 {
        if self.has(70, 81) { 32764 } else { 4096 }
    }
}

/// NVPTX's address spaces.
pub mod space {
    pub const GENERIC: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const LOCAL: u32 = 5;
    pub const TENSOR: u32 = 6;
    pub const CLUSTER: u32 = 7;
    pub const PARAMETER: u32 = 101;

    /// The name of a space that PTX can declare variables in.
    pub fn of_variables(space: u32) -> Option<&'static str> {
        match space {
            GLOBAL => Some("global"),
            SHARED => Some("shared"),
            CONSTANT => Some("const"),
            _ => None,
        }
    }

    pub fn exists(space: u32) -> bool {
        matches!(space, GENERIC | GLOBAL | SHARED | CONSTANT | LOCAL | TENSOR | CLUSTER | PARAMETER)
    }
}

/// Functions that the CUDA driver supplies to every module.
pub const DRIVER_FUNCTIONS: &[&str] = &["vprintf", "malloc", "free", "__assertfail"];
