//! What a host needs to know to load the PTX and launch its kernels.

use rustc_hash::FxHashMap;

use super::Annotations;
use crate::footprint::{alignment, shared_variables};
use crate::llvm::{Function, Global, Slot};
use crate::target::{DRIVER_FUNCTIONS, space};
use crate::unit::Unit;
use crate::{Kernel, LaunchBounds, Output, Parameter, Symbol};

pub fn describe<'c>(unit: &Unit<'_, 'c>) -> Output {
    let module = unit.module;
    let named =
        |symbol: Global| Symbol { ir_name: String::new(), ptx_name: symbol.name().into_owned() };
    let (annotations, shared) = (Annotations::of(module), shared_variables(module));
    let mut output = Output::default();
    for symbol in module.symbols().filter(|symbol| !symbol.name_bytes().starts_with(b"llvm.")) {
        match (symbol.as_function(), symbol.as_variable()) {
            _ if symbol.is_declaration() => {
                let is_supplied =
                    symbol.space() == space::SHARED || DRIVER_FUNCTIONS.contains(&&*symbol.name());
                output
                    .undefined
                    .extend((!is_supplied && !symbol.is_unused()).then(|| named(symbol)));
            }
            (Some(kernel), _) if kernel.is_kernel() => output.kernels.push(Kernel {
                symbol: named(symbol),
                parameters: Vec::new(),
                opencl_arguments: crate::offload::opencl::describe_arguments(module, kernel),
                launch_bounds: launch_bounds(kernel),
                static_shared_bytes: shared.get(&kernel).map_or(0, |(bytes, _)| *bytes),
            }),
            (_, Some(variable)) if !symbol.is_local() || variable.is_externally_initialized() => {
                output.variables.push(crate::Variable {
                    symbol: named(symbol),
                    space: space::of_variables(variable.space()).expect("checked").into(),
                    size: module.layout().size(variable.value_type()),
                    alignment: alignment(module, variable),
                    managed: annotations.is_managed(variable),
                });
            }
            (Some(_), _) if !symbol.is_local() => output.functions.push(named(symbol)),
            _ => {}
        }
    }
    output
}

pub fn launch_bounds(kernel: Function) -> LaunchBounds {
    let numbers = |key| {
        let text = String::from_utf8_lossy(kernel.attributes(Slot::Function).string(key)?);
        let mut numbers = text.split(',').map(|number| number.trim().parse().unwrap_or(0));
        Some([(); 3].map(|()| numbers.next().unwrap_or(1)))
    };
    let number = |key| numbers(key).map(|[first, ..]| first);
    LaunchBounds {
        max_threads: numbers("nvvm.maxntid"),
        required_threads: numbers("nvvm.reqntid"),
        min_blocks_per_sm: number("nvvm.minctasm"),
        max_registers: number("nvvm.maxnreg"),
        cluster: numbers("nvvm.cluster_dim"),
        max_cluster_rank: number("nvvm.maxclusterrank"),
    }
}

/// Joins what [`describe`] found in each part, and adds what the whole tells.
pub fn complete(unit: &Unit, text: String, parts: impl Iterator<Item = Output>) -> Output {
    let mut all = Output { text, ..Output::default() };
    let mut seen = rustc_hash::FxHashSet::default();
    for part in parts {
        all.kernels.extend(part.kernels);
        all.functions.extend(part.functions);
        all.variables.extend(
            part.variables
                .into_iter()
                .filter(|variable| seen.insert(variable.symbol.ptx_name.clone())),
        );
        all.undefined.extend(
            part.undefined.into_iter().filter(|symbol| seen.insert(symbol.ptx_name.clone())),
        );
    }
    let (kernels, variables) = (all.kernels.iter_mut(), all.variables.iter_mut());
    let symbols = kernels
        .map(|kernel| &mut kernel.symbol)
        .chain(variables.map(|variable| &mut variable.symbol));
    for symbol in symbols.chain(&mut all.functions).chain(&mut all.undefined) {
        symbol.ir_name =
            unit.original_names.borrow().get(&symbol.ptx_name).unwrap_or(&symbol.ptx_name).clone();
    }
    add_parameters(&mut all);
    all
}

/// Reads the parameters from the PTX, which is what the driver goes by.
fn add_parameters(output: &mut Output) {
    let headers = memchr::memmem::find_iter(output.text.as_bytes(), ".entry ").filter_map(|at| {
        // Indented lines hold users' text: inline assembly, and the names of files.
        let line = &output.text[output.text[..at].rfind('\n')? + 1..];
        let (name, rest) = output.text[at + ".entry ".len()..].split_once('(')?;
        line.starts_with('.').then_some((name, rest.split_once(')')?.0))
    });
    let headers: FxHashMap<_, _> = headers.collect();
    for kernel in &mut output.kernels {
        let mut end = 0;
        for declaration in
            headers[&*kernel.symbol.ptx_name].split(',').filter(|text| !text.trim().is_empty())
        {
            let (size, alignment) = measure(declaration);
            let offset = u64::next_multiple_of(end, alignment);
            kernel.parameters.push(Parameter { offset, size, alignment });
            end = offset + size;
        }
    }
}

/// The size and alignment of `.param .u64 .ptr .align 1 p`, or of `.param .align 4 .b8 p[12]`.
fn measure(declaration: &str) -> (u64, u64) {
    let number =
        |text: &str| text.trim_matches(|mark: char| !mark.is_ascii_digit()).parse::<u64>().ok();
    let words: Vec<_> = declaration.split_whitespace().collect();
    match (&words[..], declaration.split_once('[')) {
        ([_, ".align", alignment, ..], Some((_, length))) => {
            (number(length).unwrap_or(0), number(alignment).unwrap_or(1))
        }
        // A texture or surface reference has no width in its type, and takes 64 bits.
        _ => {
            let bytes = words.get(1).and_then(|ty| number(ty)).unwrap_or(64) / 8;
            (bytes, bytes)
        }
    }
}
