//! What a compile returns.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Output {
    pub(crate) text: String,
    pub kernels: Vec<Kernel>,
    /// The device functions that other modules can call.
    pub functions: Vec<Symbol>,
    /// The variables that the host or other modules can name.
    pub variables: Vec<Variable>,
    /// What a later link must supply.
    pub undefined: Vec<Symbol>,
    pub warnings: Vec<Diagnostic>,
    /// Whether ptxas accepted the PTX.
    pub verified: bool,
    #[serde(skip)]
    pub phases: Vec<Phase>,
}

impl Output {
    /// The PTX; with [`Emit::Ir`](crate::Emit::Ir), the IR.
    pub fn ptx(&self) -> &str {
        &self.text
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
#[derive(Clone, Debug)]
pub struct Phase {
    pub name: &'static str,
    pub time: Duration,
}
