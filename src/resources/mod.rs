//! What each kernel costs, from ptxas's log, and the budgets that it must keep to.

mod occupancy;
mod table;

pub use occupancy::{Block, Limiter, Occupancy};
use serde::{Deserialize, Serialize};

use crate::diagnostic::{Diagnostic, Kind, Result, quoted};
use crate::toolkit::{Header, Message, block_sizes};
use crate::{Error, Options, llvm};

/// For a kernel that states no block size, unless [`Options::block_size`] gives one.
const USUAL_BLOCK_SIZE: u32 = 256;

/// What one kernel uses on one architecture, as ptxas counts it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resources {
    /// The name in the PTX.
    pub kernel: String,
    pub demangled: String,
    pub arch: String,
    /// For each thread.
    pub registers: u32,
    pub spill_store_bytes: u32,
    pub spill_load_bytes: u32,
    /// The spill stores of the functions that the kernel calls.
    pub callee_spill_bytes: u32,
    /// Local memory for each thread, with that of calls where ptxas knows it.
    pub stack_bytes: u32,
    /// Static shared memory for each block.
    pub shared_bytes: u32,
    /// The kernel's own constant banks: its parameters and literals.
    pub constant_bytes: u32,
    /// The module's constant variables.
    pub module_constant_bytes: u32,
    pub barriers: u32,
    /// `None` for a GPU whose limits llptx does not know.
    pub occupancy: Option<Occupancy>,
}

/// The numbers in `12 bytes stack frame, used 1 barriers`, each with the words after it.
fn figures(text: &str) -> impl Iterator<Item = (u32, &str)> {
    text.split(',').filter_map(|part| {
        let (number, what) =
            part.trim_start_matches(|mark: char| !mark.is_ascii_digit()).split_once(' ')?;
        Some((number.parse().ok()?, what.trim_start_matches("bytes ").trim_end()))
    })
}

/// The kernels, and each function that spills with its bytes of spill stores.
fn parse(log: &str, is_relocatable: bool) -> (Vec<Resources>, Vec<(&str, u32)>) {
    let (mut kernels, mut spills) = (Vec::<Resources>::new(), Vec::new());
    let (mut module_constant_bytes, mut function) = (0, "");
    // Takes the figures of functions that come before every kernel.
    let mut nobody = Resources::default();
    for line in log.lines() {
        let text = match Message::parse(line) {
            Some(message) if message.level != "info" => continue,
            message => message.map_or(line, |message| message.text),
        };
        if let Some(name) = text.strip_prefix("Compiling entry function '") {
            let kernel = name.split('\'').next().unwrap_or(name).to_owned();
            kernels.push(Resources { kernel, module_constant_bytes, ..Resources::default() });
            continue;
        }
        if let Some(name) = text.strip_prefix("Function properties for ") {
            function = name;
            continue;
        }
        let kernel = kernels.last_mut().unwrap_or(&mut nobody);
        let (is_own, is_total) = (kernel.kernel == function, text.starts_with("Used "));
        for (number, what) in figures(text) {
            if what == "spill stores" && number > 0 && !spills.iter().any(|&(it, _)| it == function)
            {
                spills.push((function, number));
            }
            match what {
                "stack frame" if is_own => kernel.stack_bytes = number,
                "spill stores" if is_own => kernel.spill_store_bytes = number,
                "spill loads" if is_own => kernel.spill_load_bytes = number,
                // Without `-c`, a kernel is followed by its own copy of each function.
                "spill stores" if !is_relocatable => kernel.callee_spill_bytes += number,
                "cmem[3]" if !is_total => module_constant_bytes = number,
                _ if !is_total => {}
                "registers" => kernel.registers = number,
                "barriers" => kernel.barriers = number,
                "cumulative stack size" => kernel.stack_bytes = number,
                "smem" => kernel.shared_bytes = number,
                _ if what.starts_with("cmem[") => kernel.constant_bytes += number,
                _ => {}
            }
        }
    }
    (kernels, spills)
}

/// Reads the log of `ptxas -v`. Fails if a budget is exceeded.
pub fn measure(log: &str, ptx: &str, arch: &str, options: &Options) -> Result<Vec<Resources>> {
    let (mut kernels, spills) = parse(log, options.relocatable);
    kernels.sort_by(|one, other| one.kernel.cmp(&other.kernel));
    let stated: rustc_hash::FxHashMap<_, _> = block_sizes(ptx).into_iter().collect();
    for kernel in &mut kernels {
        let threads = options.block_size.or(stated.get(&*kernel.kernel).copied());
        let block = Block {
            threads: threads.unwrap_or(USUAL_BLOCK_SIZE),
            registers: kernel.registers,
            shared_bytes: kernel.shared_bytes.saturating_add(options.dynamic_shared),
            barriers: kernel.barriers,
        };
        kernel.occupancy = Header::number_of(arch).and_then(|number| Occupancy::of(number, block));
        (kernel.demangled, kernel.arch) = (llvm::demangle(&kernel.kernel), arch.into());
    }

    let budget = options.max_registers.unwrap_or(u32::MAX);
    let hungry = kernels.iter().filter(|kernel| kernel.registers > budget).map(|kernel| {
        let (name, registers) = (quoted(&kernel.kernel), kernel.registers);
        let message = format!(
            "kernel {name} uses {registers} registers on {arch}, and the budget is {budget}"
        );
        Diagnostic::new(Kind::Limit, message)
            .help(format!("`-Xptxas --maxrregcount={budget}` makes ptxas aim for it"))
    });
    let spilling = spills.into_iter().filter(|_| options.deny_spills).map(|(function, bytes)| {
        let message = format!("{} spills {bytes} bytes of registers on {arch}", quoted(function));
        Diagnostic::new(Kind::Limit, message).note("`--deny-spills` makes this an error")
    });
    let diagnostics: Vec<_> = hungry.chain(spilling).collect();
    if diagnostics.is_empty() { Ok(kernels) } else { Err(Error { diagnostics }) }
}
