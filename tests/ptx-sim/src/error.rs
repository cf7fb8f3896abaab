//! Why a module does not load, or a kernel does not finish.

use crate::types::Space;

/// An error of the simulator's interface. Lines count from 1, in the PTX text.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("line {line}: {message}")]
    Syntax { line: u32, message: String },
    #[error("line {line}: cannot execute `{opcode}`: {reason}")]
    UnknownInstruction { line: u32, opcode: String, reason: String },
    #[error("the module defines no `{0}`")]
    NotFound(String),
    #[error("invalid launch: {0}")]
    InvalidLaunch(String),
    /// The host named memory that is not allocated.
    #[error(transparent)]
    HostAccess(Fault),
    #[error("line {line}, block {block:?}, thread {thread:?}: {fault}")]
    Fault { fault: Fault, line: u32, block: [u32; 3], thread: [u32; 3] },
}

impl Error {
    /// What stopped the kernel, if this error comes from a running one.
    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Self::Fault { fault, .. } => Some(fault),
            _ => None,
        }
    }
}

/// What a running thread did wrong.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("trap")]
    Trap,
    #[error("{location}: assertion `{message}` failed")]
    Assert { message: String, location: String },
    #[error("{size}-byte access to {space} address {address:#x} is out of bounds")]
    OutOfBounds { space: Space, address: u64, size: usize },
    #[error("{space} address {address:#x} is not aligned to {alignment} bytes")]
    Misaligned { space: Space, address: u64, alignment: usize },
    #[error("deadlock: the threads that this one waits for never arrive")]
    Deadlock,
    #[error("the step limit is reached")]
    StepLimit,
    #[error("stack overflow")]
    StackOverflow,
    #[error("call to `{0}`, which nothing defines")]
    UndefinedFunction(String),
    /// Anything else that PTX forbids or leaves undefined.
    #[error("{0}")]
    Illegal(String),
}

impl Fault {
    pub(crate) fn illegal<T>(what: impl Into<String>) -> Result<T, Self> {
        Err(Self::Illegal(what.into()))
    }
}
