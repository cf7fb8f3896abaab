//! What a compile returns.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Diagnostic, PtxVersion, Resources};

/// The code, and what a host needs to know about it. With several architectures, the PTX and its
/// symbols are those that serve newer GPUs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Output {
    /// The architecture's name. PTX from elsewhere may name one that is no [`Arch`](crate::Arch).
    pub arch: String,
    pub ptx_version: Option<PtxVersion>,
    pub kernels: Vec<Kernel>,
    /// The device functions that other modules can call.
    pub functions: Vec<Symbol>,
    /// The variables that the host or other modules can name.
    pub variables: Vec<Variable>,
    /// What a later link must supply.
    pub undefined: Vec<Symbol>,
    /// Warnings, and remarks if they were asked for.
    pub warnings: Vec<Diagnostic>,
    /// Whether ptxas accepted the PTX.
    pub verified: bool,
    /// What each kernel costs, if a report or a budget was asked for.
    pub resources: Vec<Resources>,
    /// For a CUDA or HIP object, the C header that declares its handles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<String>,
    #[serde(rename = "ptx")]
    pub(crate) text: String,
    /// What `emit` asked for, unless that is the text.
    #[serde(skip)]
    pub(crate) binary: Vec<u8>,
    /// Whether this came from the cache.
    #[serde(skip)]
    pub cached: bool,
    #[serde(skip)]
    pub phases: Vec<Phase>,
}

impl Output {
    /// The PTX; with [`Emit::Ir`](crate::Emit::Ir), the IR.
    pub fn ptx(&self) -> &str {
        &self.text
    }

    /// What [`Options::emit`](crate::Options::emit) asked for, as it goes into a file.
    pub fn bytes(&self) -> &[u8] {
        if self.binary.is_empty() { self.text.as_bytes() } else { &self.binary }
    }

    /// What `--emit json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data")
    }
}

/// A symbol's two names. They differ where PTX cannot spell the IR's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Symbol {
    pub ir_name: String,
    pub ptx_name: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    #[serde(flatten)]
    pub symbol: Symbol,
    pub parameters: Vec<Parameter>,
    /// For an OpenCL kernel, how to pass each parameter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub opencl_arguments: Vec<crate::Argument>,
    pub launch_bounds: LaunchBounds,
    pub static_shared_bytes: u64,
}

/// A kernel parameter's place in the parameter buffer, in bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Parameter {
    pub offset: u64,
    pub size: u64,
    pub alignment: u64,
}

/// The limits that a kernel puts on its launches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LaunchBounds {
    pub max_threads: Option<[u32; 3]>,
    pub required_threads: Option<[u32; 3]>,
    pub min_blocks_per_sm: Option<u32>,
    pub max_registers: Option<u32>,
    pub cluster: Option<[u32; 3]>,
    pub max_cluster_rank: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Variable {
    #[serde(flatten)]
    pub symbol: Symbol,
    /// `global`, `const` or `shared`.
    pub space: String,
    pub size: u64,
    pub alignment: u64,
    pub managed: bool,
}

/// The time that one step of a compile took.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Phase {
    pub name: Cow<'static, str>,
    pub time: Duration,
}
