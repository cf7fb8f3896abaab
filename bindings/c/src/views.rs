//! A result's metadata as C structures.

use std::ffi::{CString, c_char};

use llptx::{Diagnostic, Kernel, Kind, Output, Resources, Symbol, Variable};

/// The kind of a diagnostic. docs/embedding.md explains each.
#[repr(C)]
pub enum llptx_kind {
    LLPTX_OK,
    LLPTX_INVALID,
    LLPTX_UNSUPPORTED,
    LLPTX_LIMIT,
    LLPTX_USAGE,
    LLPTX_TOOLKIT,
    LLPTX_INTERNAL,
    LLPTX_TIMEOUT,
    LLPTX_MEMORY,
    LLPTX_CANCELLED,
    LLPTX_WARNING,
    LLPTX_REMARK,
}

impl From<Kind> for llptx_kind {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Invalid | Kind::Version => Self::LLPTX_INVALID,
            Kind::Unsupported => Self::LLPTX_UNSUPPORTED,
            Kind::Limit => Self::LLPTX_LIMIT,
            Kind::Usage => Self::LLPTX_USAGE,
            Kind::Toolkit => Self::LLPTX_TOOLKIT,
            Kind::Timeout => Self::LLPTX_TIMEOUT,
            Kind::Memory => Self::LLPTX_MEMORY,
            Kind::Cancelled => Self::LLPTX_CANCELLED,
            Kind::Warning => Self::LLPTX_WARNING,
            Kind::Remark => Self::LLPTX_REMARK,
            _ => Self::LLPTX_INTERNAL,
        }
    }
}

#[repr(C)]
pub struct llptx_diagnostic {
    pub kind: llptx_kind,
    pub message: *const c_char,
    /// Empty, with line and column 0, where there is no place.
    pub file: *const c_char,
    pub line: u32,
    pub column: u32,
    /// One on each line.
    pub notes: *const c_char,
    pub help: *const c_char,
}

/// The names differ where PTX cannot spell the IR's.
#[repr(C)]
pub struct llptx_symbol {
    pub ir_name: *const c_char,
    pub ptx_name: *const c_char,
}

/// A place in a kernel's parameter buffer, in bytes.
#[repr(C)]
pub struct llptx_parameter {
    pub offset: u64,
    pub size: u64,
    pub alignment: u64,
}

/// A launch bound that the kernel does not have is 0.
#[repr(C)]
pub struct llptx_kernel {
    pub symbol: llptx_symbol,
    pub parameters: *const llptx_parameter,
    pub parameter_count: usize,
    pub static_shared_bytes: u64,
    pub max_threads: [u32; 3],
    pub required_threads: [u32; 3],
    pub cluster: [u32; 3],
    pub min_blocks_per_sm: u32,
    pub max_registers: u32,
    pub max_cluster_rank: u32,
}

#[repr(C)]
pub struct llptx_variable {
    pub symbol: llptx_symbol,
    /// "global", "const" or "shared".
    pub space: *const c_char,
    pub size: u64,
    pub alignment: u64,
    pub is_managed: bool,
}

/// The main figures of docs/reports.md. `llptx_result_json` has them all.
#[repr(C)]
pub struct llptx_resources {
    pub kernel: *const c_char,
    pub arch: *const c_char,
    pub registers: u32,
    pub spill_store_bytes: u32,
    pub spill_load_bytes: u32,
    pub stack_bytes: u32,
    pub shared_bytes: u32,
    pub constant_bytes: u32,
    pub barriers: u32,
    /// From 0 to 1, or -1 for a GPU whose limits are not known.
    pub occupancy: f64,
}

pub(crate) fn c_string(text: impl Into<Vec<u8>>) -> CString {
    CString::new(text).unwrap_or_else(|error| {
        let mut text = error.into_vec();
        text.retain(|&byte| byte != 0);
        c_string(text)
    })
}

#[derive(Default)]
pub(crate) struct Views {
    pub diagnostics: Vec<llptx_diagnostic>,
    pub kernels: Vec<llptx_kernel>,
    pub variables: Vec<llptx_variable>,
    pub undefined: Vec<llptx_symbol>,
    pub resources: Vec<llptx_resources>,
    /// What the lists point to.
    strings: Vec<CString>,
    parameters: Vec<Vec<llptx_parameter>>,
}

impl Views {
    pub(crate) fn new(output: Option<&Output>, diagnostics: &[Diagnostic]) -> Self {
        let mut views = Self::default();
        views.diagnostics = diagnostics.iter().map(|it| views.diagnostic(it)).collect();
        if let Some(output) = output {
            views.kernels = output.kernels.iter().map(|it| views.kernel(it)).collect();
            views.variables = output.variables.iter().map(|it| views.variable(it)).collect();
            views.undefined = output.undefined.iter().map(|it| views.symbol(it)).collect();
            views.resources = output.resources.iter().map(|it| views.resources(it)).collect();
        }
        views
    }

    fn string(&mut self, text: &str) -> *const c_char {
        self.strings.push_mut(c_string(text)).as_ptr()
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> llptx_diagnostic {
        let at = diagnostic.location.as_ref();
        llptx_diagnostic {
            kind: diagnostic.kind.into(),
            message: self.string(&diagnostic.message),
            file: self.string(at.map_or("", |at| &at.file)),
            line: at.map_or(0, |at| at.line),
            column: at.map_or(0, |at| at.column),
            notes: self.string(&diagnostic.notes.join("\n")),
            help: self.string(diagnostic.help.as_deref().unwrap_or("")),
        }
    }

    fn symbol(&mut self, symbol: &Symbol) -> llptx_symbol {
        llptx_symbol {
            ir_name: self.string(&symbol.ir_name),
            ptx_name: self.string(&symbol.ptx_name),
        }
    }

    fn kernel(&mut self, kernel: &Kernel) -> llptx_kernel {
        let parameters = kernel.parameters.iter();
        let parameters = parameters.map(|it| llptx_parameter {
            offset: it.offset,
            size: it.size,
            alignment: it.alignment,
        });
        let bounds = &kernel.launch_bounds;
        llptx_kernel {
            symbol: self.symbol(&kernel.symbol),
            parameters: self.parameters.push_mut(parameters.collect()).as_ptr(),
            parameter_count: kernel.parameters.len(),
            static_shared_bytes: kernel.static_shared_bytes,
            max_threads: bounds.max_threads.unwrap_or_default(),
            required_threads: bounds.required_threads.unwrap_or_default(),
            cluster: bounds.cluster.unwrap_or_default(),
            min_blocks_per_sm: bounds.min_blocks_per_sm.unwrap_or(0),
            max_registers: bounds.max_registers.unwrap_or(0),
            max_cluster_rank: bounds.max_cluster_rank.unwrap_or(0),
        }
    }

    fn variable(&mut self, variable: &Variable) -> llptx_variable {
        llptx_variable {
            symbol: self.symbol(&variable.symbol),
            space: self.string(&variable.space),
            size: variable.size,
            alignment: variable.alignment,
            is_managed: variable.managed,
        }
    }

    fn resources(&mut self, used: &Resources) -> llptx_resources {
        llptx_resources {
            kernel: self.string(&used.kernel),
            arch: self.string(&used.arch),
            registers: used.registers,
            spill_store_bytes: used.spill_store_bytes,
            spill_load_bytes: used.spill_load_bytes,
            stack_bytes: used.stack_bytes,
            shared_bytes: used.shared_bytes,
            constant_bytes: used.constant_bytes,
            barriers: used.barriers,
            occupancy: used.occupancy.as_ref().map_or(-1.0, |it| it.percent() / 100.0),
        }
    }
}
